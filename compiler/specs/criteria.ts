// Reads the criteria of several files, of any format, as one spec.
import { Source } from '../files/source';
import { formatOf } from './formats';
import { filePrefixes, makeUnique } from './ids';
import type { Requirement, SpecFile, Unread } from './reading';

export type FileCriterion = Requirement & { file: string };
export type FileUnread = Unread & { file: string; line: number };

export interface SpecCriteria {
  /** In the order of the files. No two have one id. */
  criteria: FileCriterion[];
  unread: FileUnread[];
  /** The files that are not valid in their format. */
  problems: { file: string; message: string }[];
  /** The files that change another spec or are changed by one, and so may rightly have no criteria left. */
  changes: string[];
}

/** Ids depend on the files' names, so give each its path from the workspace, as `requirements` does. */
export function readCriteria(files: SpecFile[]): SpecCriteria {
  const byPath = files.length > 1 ? filePrefixes(files.map(({ name }) => name)) : [];
  const read = files.map((file, index) => {
    const format = formatOf(file);
    return { file, prefix: format.prefix?.(file) ?? byPath[index], ...format.criteria(file) };
  });
  const replaced = new Set(
    read.flatMap(({ prefix, replaces = [] }) => replaces.map((group) => `${prefix}.${group}`)),
  );
  const changed = new Set(read.filter(({ replaces }) => replaces).map(({ prefix }) => prefix));
  const criteria = read.flatMap(({ file, prefix, criteria, replaces }) =>
    criteria
      .filter(({ group }) => replaces || !replaced.has(`${prefix}.${group}`))
      .map((each) => ({ ...(prefix ? prefixed(prefix, each) : each), file: file.name })),
  );
  return {
    criteria: makeUnique(criteria),
    unread: read.flatMap(({ file, unread }) => withLines(file, unread)),
    problems: read.flatMap(({ file, problem }) => (problem ? { file: file.name, message: problem } : [])),
    changes: read.filter(({ prefix }) => changed.has(prefix)).map(({ file }) => file.name),
  };
}

export function withLines({ name, text }: SpecFile, unread: Unread[]): FileUnread[] {
  const source = new Source(name, text);
  return unread.map((each) => ({ ...each, file: name, line: source.range(each).line }));
}

function prefixed(prefix: string, criterion: Requirement): Requirement {
  const { id, group, aliases, repeats } = criterion;
  return {
    ...criterion,
    id: `${prefix}.${id}`,
    group: group && `${prefix}.${group}`,
    aliases: [prefix, ...aliases.map((alias) => `${prefix}.${alias}`)],
    repeats: repeats && `${prefix}.${repeats}`,
  };
}
