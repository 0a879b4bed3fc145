// The inputs that a file's expressions have read, in its own text and in its prompts' files.
import type { Report } from '../report';

/** Stands for all of them: `inputs` is read whole, or a mistake hides what is read. */
export const EVERY_INPUT = '*';

const reads = new WeakMap<Report, Set<string>>();

/** `report` is that of the file that declares them. */
export function inputsRead(report: Report): Set<string> {
  const read = reads.get(report) ?? new Set();
  reads.set(report, read);
  return read;
}
