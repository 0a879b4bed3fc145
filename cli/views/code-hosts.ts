// Diagnostics for code hosts: GitHub's annotations, and a SARIF 2.1.0 log.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Fix, Log, Message, Region, ReportingDescriptor, Result } from 'sarif';
import { CODES, type Code } from '../../compiler/codes';
import type { Diagnostic, Range, Severity } from '../../compiler/diagnostic';
import { version } from '../../package.json';
import { isInside } from '../../runtime/store/run-location';
import { escapeControls, linesOf, withoutCiCommands } from '../terminal/safe-text';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', hint: 'notice' };

/** The characters that GitHub's runner percent-decodes in a message, and in a property. */
const IN_MESSAGE = /[%\r\n]/g;
const IN_PROPERTY = /[%\r\n:,]/g;

function encode(text: string, special: RegExp): string {
  return escapeControls(text.replace(special, encodeURIComponent));
}

function annotation(diagnostic: Diagnostic, top: string): string {
  const { file, line, column, endLine, endColumn, severity, code, message, fix } = diagnostic;
  const text = [...linesOf(message), ...(fix ? [`Fix: ${fix.title}`] : [])].join('\n');
  // GitHub does not allow columns on an annotation of several lines.
  const range = { line, endLine, ...(line === endLine && { col: column, endColumn }) };
  return fileAnnotation(severity, { file, ...range, title: `pawl ${code}`, message: text }, top);
}

export function fileAnnotation(
  severity: Severity,
  { file, message, ...others }: { file: string; title: string; message: string },
  top: string,
): string {
  const properties = Object.entries({ file: pathFrom(top, file) ?? resolve(file), ...others }).map(
    ([name, value]) => `${name}=${encode(String(value), IN_PROPERTY)}`,
  );
  return `::${withoutCiCommands(`${COMMANDS[severity]} ${properties.join(',')}::${encode(message, IN_MESSAGE)}`)}\n`;
}

export function annotations(diagnostics: Diagnostic[], top: string): string {
  return diagnostics.map((diagnostic) => annotation(diagnostic, top)).join('');
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const BASE = 'SRCROOT';
const LEVELS: Record<Severity, Result.level> = { error: 'error', warning: 'warning', hint: 'note' };

/** Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plain(text: string): Message & { text: string } {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: unlinked.replace(/[{}]/g, '$&$&') };
}

function region({ line, column, endLine, endColumn }: Range): Region {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function locate(file: string, top: string): ArtifactLocation {
  const path = pathFrom(top, file);
  if (path === undefined) return { uri: pathToFileURL(file).href };
  return { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: BASE };
}

function fixOf({ title, edits }: NonNullable<Diagnostic['fix']>, artifactLocation: ArtifactLocation): Fix {
  const replacements = edits.map((edit) => ({
    deletedRegion: region(edit),
    insertedContent: { text: edit.text },
  }));
  return { description: plain(title), artifactChanges: [{ artifactLocation, replacements }] };
}

function ruleOf({ code, severity }: Diagnostic): ReportingDescriptor {
  const markdown = (CODES[code as Code]?.summary ?? code).replace(/[{}]/g, '$&$&');
  const text = markdown.replaceAll('`', '"');
  return {
    id: code,
    shortDescription: { text: text.split(/(?<=\.) /)[0] ?? text },
    fullDescription: { text },
    help: { text, markdown },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

export function sarif(diagnostics: Diagnostic[], top: string): Log {
  const rules = new Map(diagnostics.map((diagnostic) => [diagnostic.code, ruleOf(diagnostic)]));
  const codes = [...rules.keys()];
  const results = diagnostics.map((diagnostic): Result => {
    const { file, code, severity, message, fix } = diagnostic;
    const artifactLocation = locate(file, top);
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: plain(message),
      locations: [{ physicalLocation: { artifactLocation, region: region(diagnostic) } }],
      ...(fix && { fixes: [fixOf(fix, artifactLocation)] }),
    };
  });
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Pawl', semanticVersion: version, rules: [...rules.values()] } },
        originalUriBaseIds: { [BASE]: { uri: pathToFileURL(join(top, sep)).href } },
        columnKind: 'utf16CodeUnits',
        newlineSequences: ['\r\n', '\n', '\r'],
        results,
      },
    ],
  };
}

/** The top of the repository that holds a folder, or else that folder. Code hosts name files from there. */
export function repositoryRoot(folder: string): string {
  for (let place = folder; ; place = dirname(place)) {
    if (existsSync(join(place, '.git'))) return place;
    if (dirname(place) === place) return folder;
  }
}

/** A file's path from `top`, with forward slashes. Undefined for a file outside it. */
function pathFrom(top: string, file: string): string | undefined {
  const path = resolve(file);
  return isInside(top, path) ? relative(top, path).replaceAll(sep, '/') : undefined;
}
