// What jest-junit leaves out of its report: a file that did not load, and that a test is only a `todo`.
import { writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { nameOf, type Test } from './test-case';

export const TODO = 'pawl-todo';
export const FAILING = 'pawl-failing';

/** It calls this for each test, and writes the result as that test's properties. */
const PROPERTIES = `module.exports = (test) => test.status === 'todo' ? { '${TODO}': '' } : test.failing ? { '${FAILING}': '' } : {};\n`;

const HIDDEN_TODO = "Jest's report shows a test.todo as a pass, and does not say which test it is.";

/** The variables that make it tell. A report that the project keeps, for which `helper` is null, keeps its properties. */
export function jestVariables(helper: string | null): Record<string, string> {
  const loading = { JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true' };
  if (helper === null) return loading;
  writeFileSync(helper, PROPERTIES);
  return {
    ...loading,
    JEST_JUNIT_TEST_CASE_PROPERTIES_DIR: dirname(helper),
    JEST_JUNIT_TEST_CASE_PROPERTIES_JSON_FILE: basename(helper),
  };
}

/** Without the property, a `todo` is a pass that took no time and that its suite does not count. */
export function markTodos(uncounted: number, instant: Test[]): void {
  if (uncounted <= 0) return;
  const candidates = instant.filter(({ outcome }) => outcome === 'passed');
  const mark =
    candidates.length <= uncounted ? { outcome: 'skipped' } : { outcome: 'unknown', message: HIDDEN_TODO };
  for (const test of candidates) Object.assign(test, mark);
}

/** It writes a hook's failure as a test, and does not count that either. */
export function isJestHook({ title }: Test): boolean {
  return title.some((part) => part.includes('Test execution failure: could be caused by test hooks'));
}

/** It writes a file that did not load twice. */
export function repeatsLoadFailure(test: Test, previous: Test | undefined): boolean {
  return (
    previous?.outcome === 'failed' &&
    test.title[0] === 'Test suite failed to run' &&
    nameOf(test) === nameOf(previous)
  );
}
