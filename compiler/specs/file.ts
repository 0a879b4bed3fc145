// The file that `requirements` names.
import type { ReadFile } from '../load';
import type { Requirements } from '../plan';
import type { Report } from '../report';
import { loadSpec } from './load';
import { type Requirement, readRequirements } from './requirements';

export interface RequirementsFile {
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** With their places in it. */
  written: Requirement[];
  pinned: Requirements;
  /** Why it cannot be used, if it cannot. */
  problem: string | undefined;
  /** The ids that gates have named so far. */
  named: Set<string>;
}

const EMPTY =
  'It holds no acceptance criteria. They are lists under a heading such as "Requirement 1", or lines such as "**FR-001**: …".';

/** `name` is what the plan calls it. */
export function readRequirementsFile(path: string, name: string, read: ReadFile): RequirementsFile {
  const { report, found } = loadSpec(path, read);
  const written = report.failed ? [] : readRequirements(report.source.text);
  return {
    report,
    found,
    written,
    pinned: { file: name, criteria: written.map(({ id, text, group }) => ({ id, text, group })) },
    problem: report.diagnostics()[0]?.message ?? (written.length === 0 ? EMPTY : undefined),
    named: new Set(),
  };
}
