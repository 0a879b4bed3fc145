import { MAX_SPEC_LINES } from '../files/limits';
import { load, type ReadFile } from '../files/load';
import type { Requirements } from '../plan';
import type { Report } from '../reporting/report';
import { type Requirement, readRequirements } from './requirements';

// The file that `requirements` names.

export interface RequirementsFile {
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** The criteria, with their spans in the file. */
  written: Requirement[];
  pinned: Requirements;
  /** Why it cannot be used, if it cannot. */
  problem: string | undefined;
  /** The ids that gates have named so far. */
  named: Set<string>;
}

const EMPTY =
  'It holds no acceptance criteria. They are lists under a heading such as "Requirement 1", or lines such as "**FR-001**: …".';

/** `name` is the file's path as the plan stores it. */
export function readRequirementsFile(path: string, name: string, read: ReadFile): RequirementsFile {
  const { report, found } = loadSpec(path, read);
  const written = report.failed ? [] : readRequirements(report.source.text, { legacy: true });
  return {
    report,
    found,
    written,
    pinned: { file: name, criteria: written.map(({ id, text, group }) => ({ id, text, group })) },
    problem: report.diagnostics()[0]?.message ?? (written.length === 0 ? EMPTY : undefined),
    named: new Set(),
  };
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
