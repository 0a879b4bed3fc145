// The files that one `requirements` key names, read as one spec.
import { join, posix } from 'node:path';
import { MAX_SPEC_LINES } from '../files/limits';
import { type ListFolder, load, type ReadFile } from '../files/load';
import type { Source } from '../files/source';
import { groupBy } from '../group-by';
import type { Requirements } from '../plan';
import type { Report } from '../reporting/report';
import { listSome, quote } from '../reporting/wording';
import { type FileCriterion, type FileUnread, readCriteria, type SpecCriteria } from './criteria';
import { specFilesIn } from './folder';
import { legacyCriteria } from './legacy';

export interface WrittenCriterion extends FileCriterion {
  source: Source;
}

export interface RequirementsFile {
  /** Its path as the plan stores it. */
  name: string;
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** The criteria, with their spans in the file. */
  written: WrittenCriterion[];
  unread: FileUnread[];
}

export interface RequirementsSet {
  files: RequirementsFile[];
  /** The file that each path names. Undefined for a folder. */
  byPath: (RequirementsFile | undefined)[];
  written: WrittenCriterion[];
  pinned: Requirements;
  /** Why it cannot be used, if it cannot. `at` is the index of the path at fault. */
  problem: { at: number; message: string; cause: 'missing' | 'invalid' | 'empty' } | undefined;
  /** For a file that is read as in release 0.1.0: what it has under `version: 2`. */
  newer: Requirements | undefined;
  /** The ids that gates have named so far. */
  named: Set<string>;
}

/** `name` is the path as the plan stores it. */
export interface NamedPath {
  path: string;
  name: string;
}

export interface SpecAccess {
  open(path: string): ReturnType<typeof load>;
  list: ListFolder;
}

const EMPTY =
  'It holds no acceptance criteria. They are lists under a heading such as "Requirement 1", or lines such as "**FR-001**: …".';

/** `legacy` is for the one path of a version 1 pipeline, whose file keeps the criteria and ids that it always had. */
export function readRequirementsSet(
  paths: NamedPath[],
  access: SpecAccess,
  legacy: boolean,
): RequirementsSet {
  const problems: NonNullable<RequirementsSet['problem']>[] = [];
  const folders: string[] = [];
  const listed = paths.map(({ path, name }, at): NamedPath[] => {
    if (!access.list(path)) return [{ path, name }];
    folders.push(name);
    const inside = specFilesIn(path, access.list);
    if (inside.ok)
      return inside.value.map((each) => ({ path: join(path, each), name: posix.join(name, each) }));
    problems.push({ at, message: inside.message, cause: 'invalid' });
    return [];
  });
  const refuse = (file: string, message: string, found = true): void => {
    const at = listed.findIndex((own) => own.some(({ name }) => name === file));
    problems.push({
      at,
      cause: found ? 'invalid' : 'missing',
      message: paths[at]?.name === file ? message : `${quote(file)}: ${message}`,
    });
  };

  const distinct = new Map(listed.flat().map(({ name, path }) => [name, path]));
  const loaded = [...distinct].map(([name, path]) => ({ name, ...access.open(path) }));
  for (const { name, report, found } of loaded)
    if (report.failed) refuse(name, report.diagnostics()[0]?.message ?? '', found);
  const texts = loaded.flatMap(({ name, report }) =>
    report.failed ? [] : { name, text: report.source.text },
  );
  const isOneFile = paths.length === 1 && folders.length === 0;
  const current = readCriteria(texts);
  const older = legacy && isOneFile && texts[0] ? legacyCriteria(texts[0], current) : undefined;
  const spec = older ?? current;
  for (const { file, message } of spec.problems) refuse(file, message);

  const [criteria, unread] = [groupBy(spec.criteria, fileOf), groupBy(spec.unread, fileOf)];
  const files = loaded.map((file) => ({
    ...file,
    written: (criteria.get(file.name) ?? []).map((each) => ({ ...each, source: file.report.source })),
    unread: unread.get(file.name) ?? [],
  }));
  const isUsed = ({ name }: NamedPath): boolean => criteria.has(name) || spec.changes.includes(name);
  for (const [at, own] of listed.entries())
    if (spec.criteria.length === 0 || !own.some(isUsed))
      problems.push({
        at,
        message: `${EMPTY}${describeUnread(own.flatMap(({ name }) => unread.get(name) ?? []))}`,
        cause: 'empty',
      });

  const file = paths.map(({ name }) => name).join(', ');
  const parts = isOneFile ? {} : { files: [...distinct.keys()], folders };
  return {
    files,
    byPath: paths.map(({ name }) => files.find((each) => each.name === name)),
    written: files.flatMap(({ written }) => written),
    pinned: { file, ...parts, criteria: pin(spec, isOneFile) },
    problem: problems[0],
    newer: older && { file, criteria: pin(current, true) },
    named: new Set(),
  };
}

function fileOf({ file }: { file: string }): string {
  return file;
}

function pin({ criteria }: SpecCriteria, isOneFile: boolean): Requirements['criteria'] {
  return criteria.map(({ id, text, group, file, aliases }) => ({
    id,
    text,
    group,
    ...(!isOneFile && { file }),
    ...(aliases.length > 0 && { aliases }),
  }));
}

/** A sentence with a space before it, or nothing, for where the lines cannot each be shown. */
export function describeUnread(unread: FileUnread[]): string {
  if (unread.length === 0) return '';
  return ` Text that looks like a criterion was not read at ${listSome(unread.map(({ file, line }) => `${file}:${line}`))}.`;
}

/** Reads and decodes a spec's Markdown, of which every line may become a criterion or a task. */
export function loadSpec(file: string, read: ReadFile): ReturnType<typeof load> {
  const loaded = load(file, read);
  const { source } = loaded.report;
  const start = { start: 0, end: 0 };
  if (source.range({ start: source.text.length, end: 0 }).line > MAX_SPEC_LINES)
    loaded.report.add('limit', start, 'This file is longer than the limit of 50,000 lines. Split the spec.');
  return loaded;
}
