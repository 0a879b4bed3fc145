// What Node's runner gets wrong in its JUnit report, which would otherwise let a criterion pass.
import { isAbsolute } from 'node:path';
import type { Test } from './test-case';

/** Its report ends with its own counts, in comments. */
const TALLY = /^ (?:fail|cancelled) (\d+) $/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /(?:^|[/\\._-])(?:test|spec)[/\\._-]/;

export interface Signs {
  /** The comments outside any suite. */
  comments: string[];
  failingSuites: number;
  commandFailed: boolean;
}

/** Another runner's tests are left as they are. */
export function correctForNode(tests: Test[], { comments, failingSuites, commandFailed }: Signs): Test[] {
  const tallies = comments.flatMap((comment) => TALLY.exec(comment)?.[1] ?? []);
  if (tallies.length === 0) return tests;
  const counted = tallies.reduce((sum, tally) => sum + Number(tally), 0);
  const shown = tests.filter(({ outcome }) => outcome === 'failed').length;
  // A test that has subtests is written as a suite, and a suite's own failure is not written at all.
  const lost = counted > shown + failingSuites || (commandFailed && shown === 0);
  return tests
    .filter((test) => !isEmptyFile(test))
    .map((test) => ({
      ...test,
      title: test.title.map(unquote),
      message: unquote(test.message),
      outcome: lost && test.nested && test.outcome === 'passed' ? 'unknown' : test.outcome,
    }));
}

/** A file in which no test ran is written as a test that passed. */
function isEmptyFile({ title: [name = ''], nested, outcome }: Test): boolean {
  if (nested || outcome !== 'passed' || !SCRIPT.test(name)) return false;
  return isAbsolute(name) || (!name.includes(' ') && TEST_FILE.test(name));
}

/** It escapes a quotation mark twice. */
function unquote(text: string): string {
  return text.replaceAll('&quot;', '"');
}
