// The part of a failed check's output that says why. A test runner's last lines are only its totals.
import { stripVTControlCharacters } from 'node:util';

/** How test runners and compilers begin a line that names a failure. */
const FAILURES = [
  /^\s*not ok \d+(?!.*# TODO)/, // TAP, and Node's runner in a pipe
  /^\s*[✖✗×●] (?!failing tests|Console)/, // Node's runner, Vitest and Jest
  /^\s*(--- )?FAIL(ED)?:? /, // Go, pytest, Vitest and Jest
  /^ {2,}\d+\) /, // Mocha and RSpec
  /^test .* FAILED$|^error(\[\w+\])?: /, // Cargo
  /[:,]\d+\)?(:| -) (fatal )?error\b/, // Compilers, after a place
];
const LONGEST_SEARCHED = 500;

function linesOf(output: string | null): string[] {
  const text = stripVTControlCharacters(output ?? '').trimEnd();
  return text ? text.split(/\r?\n/) : [];
}

/** -1 if no line is known to name one. `ofTests` is for a test report's failures, which Pawl lists from the top. */
function firstFailure(lines: string[], ofTests: boolean): number {
  if (ofTests) return 0;
  return lines.findIndex((line) => FAILURES.some((form) => form.test(line.slice(0, LONGEST_SEARCHED))));
}

/** The first line that names a failure, or else the last. */
export function complaintIn(
  output: string | null,
  ofTests: boolean,
): { text: string; isLast: boolean } | undefined {
  const lines = linesOf(output);
  const index = firstFailure(lines, ofTests);
  const text = lines.at(index)?.trim();
  return text ? { text, isLast: index === -1 || index === lines.length - 1 } : undefined;
}

/** Up to `most` lines, which hold that one, and `…` where others are left out. */
export function linesAtComplaint(output: string | null, ofTests: boolean, most: number): string[] {
  const lines = linesOf(output);
  const [index, last] = [firstFailure(lines, ofTests), Math.max(0, lines.length - most)];
  const start = index === -1 ? last : Math.min(index, last);
  return [...(start > 0 ? ['…'] : []), ...lines.slice(start, start + most), ...(start < last ? ['…'] : [])];
}
