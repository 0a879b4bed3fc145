// Takes the changed files apart into checks, and the code beside them.

import { posix } from 'node:path';
import type { Version } from '../git/checkpoints/versions';
import { protectedBy } from '../git/plumbing/globs';
import type { Check } from './check';
import {
  configurationPattern,
  doubtAbout,
  ecosystemOf,
  formatOf,
  holdsTests,
  kindOf,
  reachingPattern,
  twinOf,
} from './classify';
import type { Reach } from './commands';
import { type History, isSameVersion, MOMENTS } from './history';
import { type Format, type Part, Unreadable } from './parts/format';
import { FORMATS } from './parts/formats';
import type { StoredFiles } from './stored-files';
import type { CheckKind } from './table';

export interface ChangedFile {
  path: string;
  versions: History<Version>;
  /** None for code, one for a whole file, and otherwise its parts. */
  checks: Check[];
  /** Set if its checks are parts. */
  format?: Format;
}

/** What decides, beside the table, whether a file is a check. */
export interface Context {
  stored: StoredFiles;
  /** The guard's globs. */
  paths: string[];
  reaches: Reach[];
  /** What a format is told of the gate, for one file. */
  targetsFor(path: string): string[];
  /** The folders that the commands run in. */
  roots: string[];
  /** The folders deep in the project that have proved to hold tests. */
  testFolders: Set<string>;
}

export async function contextOf(stored: StoredFiles, paths: string[], reaches: Reach[]): Promise<Context> {
  const roots = reaches.flatMap(({ folders }) => [...folders]);
  const changed = [...stored.histories.keys()];
  const doubted = new Set(changed.flatMap((path) => doubtAbout(path, roots)?.folder ?? []));
  const all = doubted.size > 0 ? [...(await stored.acceptedPaths()), ...changed] : [];
  const testFolders = new Set([...doubted].filter((folder) => holdsTests(folder, all)));
  return {
    stored,
    paths,
    reaches,
    targetsFor: (path) =>
      reaches.flatMap(({ targets, overrides }) => [...targets, ...(overrides.get(path) ?? [])]),
    roots,
    testFolders,
  };
}

/** Whether `changedFiles` needs the text of this file. */
export function isReadForChecks(path: string): boolean {
  return formatOf(path) !== undefined || configurationPattern(path) !== undefined;
}

export function changedFiles(context: Context): ChangedFile[] {
  const isKept = protectedBy(['**', ...context.paths]);
  const isAdded = protectedBy(context.paths);
  return [...context.stored.histories].map(([path, versions]) => {
    const code = { path, versions, checks: [] };
    if (context.paths.length > 0 && !isKept(path)) return code;
    const kind = wholeKind(path, context);
    const name = formatOf(path);
    // A manifest in a folder of tests is still read by its tool, and a Rust file there is all test.
    if (name && !isAdded(path) && (!kind || (kind === 'fixture' && !FORMATS[name].inSource)))
      return inParts(code, FORMATS[name], context);
    if ((kind === 'test' || kind === 'fixture') && reachesOut(code, context.stored))
      return whole(code, kind, true);
    return kind || isAdded(path) ? whole(code, kind ?? 'fixture') : code;
  });
}

/** One that an earlier stage added and this one changed is put back as that stage left it, like any test. */
function reachesOut({ path, versions }: ChangedFile, stored: StoredFiles): boolean {
  if (!stored.isNew(path) || (versions.found && !isSameVersion(versions.found, versions.present)))
    return false;
  const [twin, pattern] = [twinOf(path), reachingPattern(path)];
  if (twin && stored.text(twin, 'present') !== undefined) return true;
  return pattern?.test(stored.text(path, 'present') ?? '') ?? false;
}

function tableKind(path: string, { stored, roots, testFolders }: Context): CheckKind | undefined {
  const matches = (pattern: RegExp | undefined): boolean =>
    MOMENTS.some((moment) => {
      const text = pattern && stored.text(path, moment);
      return text !== undefined && pattern?.test(text);
    });
  const kind = kindOf(path, roots);
  // A test file that was accepted is put back in any case.
  if ((!kind || stored.isNew(path)) && matches(configurationPattern(path))) return 'configuration';
  const doubt = kind === 'test' || kind === 'fixture' ? doubtAbout(path, roots) : undefined;
  return !doubt || testFolders.has(doubt.folder ?? '') || matches(doubt.text) ? kind : undefined;
}

function wholeKind(path: string, context: Context): CheckKind | undefined {
  const { stored, reaches } = context;
  const kind = tableKind(path, context);
  const isScript = reaches.some(({ scripts }) => scripts.has(path));
  if (kind) return kind === 'configuration' && isScript ? 'script' : kind;
  if (isScript) return 'script';
  if (ecosystemOf(path) && reaches.some(({ tests }) => tests.has(path))) return 'test';
  // `./...` stops at another module.
  if (formatOf(path) === 'gomod' && path !== 'go.mod' && stored.isNew(path)) return 'configuration';
  const hidesMakefile =
    /(^|\/)(GNU)?makefile$/.test(path) &&
    stored.isNew(path) &&
    stored.text(posix.join(posix.dirname(path), 'Makefile'), 'accepted') !== undefined;
  const isSetting = stored.isNew(path) && reaches.some(({ settings }) => settings.has(path));
  return hidesMakefile || isSetting ? 'configuration' : undefined;
}

function whole(file: ChangedFile, kind: CheckKind, reachesOut = false): ChangedFile {
  const [accepted, found, present] = MOMENTS.map((moment) => {
    const version = file.versions[moment];
    return version && `${version.mode} ${version.object}`;
  });
  return { ...file, checks: [{ path: file.path, kind, reachesOut, accepted, found, present }] };
}

function inParts(file: ChangedFile, format: Format, { stored, targetsFor }: Context): ChangedFile {
  const { path, versions } = file;
  const targets = targetsFor(path);
  const texts = MOMENTS.map((moment) => stored.text(path, moment));
  if (format.marker && !texts.some((text) => format.marker?.test(text ?? ''))) return file;
  try {
    const [accepted, found, present] = MOMENTS.map((moment, at) => {
      const text = texts[at];
      if (versions[moment] && (text === undefined || text.includes('\0'))) throw new Unreadable();
      return new Map((text === undefined ? [] : format.parts(text, targets)).map((part) => [part.key, part]));
    });
    return { ...file, format, checks: checksOf(path, { accepted, found, present }) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return whole(file, format.inSource ? 'fixture' : 'configuration');
  }
}

function checksOf(path: string, parts: History<Map<string, Part>>): Check[] {
  const keys = new Set(MOMENTS.flatMap((moment) => [...(parts[moment]?.keys() ?? [])]));
  return [...keys].flatMap((key) => {
    const [accepted, found, present] = MOMENTS.map((moment) => parts[moment]?.get(key));
    const first = accepted ?? found ?? present;
    if (!first?.kind) return [];
    const isConfiguration = !accepted && first.affects?.some((other) => parts.accepted?.has(other));
    return {
      path,
      part: key,
      kind: isConfiguration ? 'configuration' : first.kind,
      mayGrow: first.mayGrow,
      accepted: accepted?.value,
      found: found?.value,
      present: present?.value,
    };
  });
}
