// Failures that a runner shows only in its exit code or its output, and not in its report.
import type { Results } from './test-case';

const SIGNS = [
  // Playwright
  /^ *\d+ errors? (?:was|were) not a part of any test/m,
  // Vitest
  /^ *Errors {2}\d+ errors?$/m,
  // pytest, which leaves the rest of the tests unrun
  /^!+ (?:Interrupted: |stopping after \d+ failures|_pytest\.outcomes\.Exit: )/m,
];

/** For a command that failed. `ended` is a sentence on its exit. */
export function hiddenFailure({ tests, fault }: Results, ended: string, tail: string): string | undefined {
  if (fault) return fault;
  if (tests.every(({ outcome }) => outcome !== 'failed'))
    return `${ended} No test in its report failed, so something else did, such as a teardown or the loading of a file.`;
  return SIGNS.some((sign) => sign.test(tail))
    ? `${ended} Its output tells of an error outside its tests, or of a run that stopped early.`
    : undefined;
}
