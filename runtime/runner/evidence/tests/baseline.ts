// Which tests that do not pass are tolerated, because they did not pass before the work either.
import type { TestList } from '../../../core/event-fields';
import type { Test } from './test-case';

/** A name excuses as many tests as had it then. So a file that did not load excuses none of the tests in it. */
export function tolerated(tests: Test[], baseline: TestList, nameOf: (test: Test) => string): Set<Test> {
  const left = new Map<string, number>();
  for (const name of [...baseline.failed, ...baseline.skipped]) left.set(name, (left.get(name) ?? 0) + 1);
  const excused = new Set<Test>();
  for (const test of tests) {
    if (test.outcome !== 'failed' && test.outcome !== 'skipped') continue;
    const name = nameOf(test);
    const count = left.get(name) ?? 0;
    if (count > 0) excused.add(test);
    left.set(name, count - 1);
  }
  return excused;
}
