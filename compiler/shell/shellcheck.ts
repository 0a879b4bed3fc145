// What to give ShellCheck, and where in a pipeline its findings belong. The caller runs it.
import type { Diagnostic, Range } from '../diagnostic';
import type { Span } from '../files/source';
import { type Fix, Report } from '../reporting/report';
import { editText } from '../yaml/edit';
import { locate } from '../yaml/locate';
import type { Script } from './commands';

/** Lines and columns count from 1, in code points. */
type CodePointRange = Range;

/** One of the `comments` in ShellCheck's json1 format. */
export interface ShellcheckFinding extends CodePointRange {
  file: string;
  code: number;
  message: string;
  fix?: { replacements: (CodePointRange & { replacement: string })[] } | null;
}

/** Excluded checks: a second note on a syntax error, sourced files, and a script's own "#!" line. */
const LEFT_OUT = [1009, 1090, 1091, 1128];
/** The checks that a variable seems unused, misspelt or never set. */
const ABOUT_A_VARIABLE = [2034, 2153, 2154];
const SINGLE_QUOTES = 2016;
const KEYWORD_AS_ARGUMENT = 1010;

/** The files' names go after these. */
export const SHELLCHECK_ARGUMENTS = ['--norc', '--format=json1', '--severity=info', `--exclude=${LEFT_OUT}`];

/** The file that ShellCheck reads: the script, under a "#!" line for its shell. */
export function fileFor({ node, dialect, stopsAtFailure }: Script): string {
  return `#!/bin/${dialect}${stopsAtFailure ? ' -e' : ''}\n${node.text}\n`;
}

/** Converts ShellCheck's findings in one script to diagnostics in the pipeline. */
export function diagnosticsOf(script: Script, findings: ShellcheckFinding[]): Diagnostic[] {
  const { source, node } = script;
  const spanOf = spans(node.text);
  return findings.flatMap((finding) => {
    const span = visible(node.text, spanOf(finding));
    if (!applies(finding, span, script)) return [];
    // A new report for each, since one keeps a single diagnostic for a code and span.
    const report = new Report(source);
    const message = `SC${finding.code}: ${finding.message.replace(/\p{Cc}+/gu, ' ')}`;
    report.add('shellcheck', locate(source, node, span), message, fixOf(finding, script, spanOf));
    return report.diagnostics();
  });
}

function applies({ code }: ShellcheckFinding, { start, end }: Span, { node, isSet }: Script): boolean {
  const text = node.text.slice(start, end);
  if (ABOUT_A_VARIABLE.includes(code)) return !isSet(/\w+/.exec(text)?.[0] ?? '');
  // A "$" in single quotes is mostly meant for another language, unless it names a variable of the pipeline.
  if (code === SINGLE_QUOTES) return [...text.matchAll(/\$\{?(\w+)/g)].some(([, name = '']) => isSet(name));
  // "echo done" is right, and a loop that lacks its "done" has a finding of its own.
  return code !== KEYWORD_AS_ARGUMENT || !node.text.startsWith('done', start);
}

function fixOf(
  { code, fix }: ShellcheckFinding,
  { source, node }: Script,
  spanOf: (at: CodePointRange) => Span,
): Fix | undefined {
  const edits = (fix?.replacements ?? [])
    .map((each) => ({ ...spanOf(each), text: each.replacement }))
    .sort((a, b) => a.start - b.start);
  // No fix that adds a line or touches only white space, which cannot be located in folded YAML.
  const sure = edits.every(({ start, end, text }) =>
    start === end
      ? !text.includes('\n') && node.text.slice(Math.max(0, start - 1), start + 1).trim() !== ''
      : !text.includes('\n') && /\S/.test(node.text.charAt(start)) && /\S/.test(node.text.charAt(end - 1)),
  );
  if (edits.length === 0 || !sure) return undefined;
  return { title: `Apply ShellCheck's fix for SC${code}`, edits: editText(source, node, edits) };
}

function spans(text: string): (at: CodePointRange) => Span {
  const lines = text.split('\n');
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const offset = (line: number, column: number): number => {
    const index = line - 2;
    if (index < 0) return 0;
    const before = [...(lines[index] ?? '')].slice(0, column - 1).join('');
    return Math.min(text.length, (starts[index] ?? text.length) + before.length);
  };
  return (at) => ({ start: offset(at.line, at.column), end: offset(at.endLine, at.endColumn) });
}

/** A finding at a point, or at the very end, underlines the nearest character. */
function visible(text: string, { start, end }: Span): Span {
  const first = start + Math.max(0, text.slice(start).search(/\S/));
  const last = text.slice(0, Math.max(end, first + 1)).trimEnd().length;
  return { start: Math.max(0, Math.min(first, last - 1)), end: last };
}
