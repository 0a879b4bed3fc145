// What Node's runner gets wrong in its JUnit report, which would otherwise let a criterion pass.
import { readFileSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Test } from './test-case';

/** Its report ends with its own counts, in comments. */
const TALLY = /^ (?:fail|cancelled) (\d+) $/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /(?:^|[/\\._-])(?:test|spec)[/\\._-]/;
/** A call that declares a test whenever its file is loaded, as far as a line that is not indented shows that. */
const DECLARES_TEST = /^(?:[^\s/].*; *)?(?:await )?(?:test|it|describe|suite)(?:\.\w+)?\(/m;
/** With these, a file in which nothing was selected is written in the same way. */
const FILTER = /--test-(?:name-pattern|skip-pattern|only)/;

const LOST = `A suite failed outside its tests, and Node's report does not say which. Run "node --test" to see.`;
const ENDED_EARLY =
  'The file ended before any of its tests ran, as it does when something calls process.exit.';

/** How the command that wrote a report was run. */
export interface Invoked {
  failed: boolean;
  folder: string;
  /** The command and the end of its output, where npm repeats the script. */
  text: string;
}

export interface Signs {
  /** The comments outside any suite. */
  comments: string[];
  failingSuites: number;
}

/** Another runner's tests are left as they are. */
export function correctForNode(tests: Test[], { comments, failingSuites }: Signs, invoked: Invoked): Test[] {
  const tallies = comments.flatMap((comment) => TALLY.exec(comment)?.[1] ?? []);
  if (tallies.length === 0) return tests;
  const counted = tallies.reduce((sum, tally) => sum + Number(tally), 0);
  const shown = tests.filter(({ outcome }) => outcome === 'failed').length;
  // A test that has subtests is written as a suite, and a suite's own failure is not written at all.
  const lost = counted > shown + failingSuites || (invoked.failed && shown === 0);
  return tests.flatMap((written): Test[] => {
    const test = { ...written, title: written.title.map(unquote), message: unquote(written.message) };
    if (isEmptyFile(test))
      return endedEarly(test, invoked) ? [{ ...test, outcome: 'failed', message: ENDED_EARLY }] : [];
    return [
      lost && test.nested && test.outcome === 'passed'
        ? { ...test, outcome: 'unknown', message: LOST }
        : test,
    ];
  });
}

/** It also runs the helpers in a folder of tests, which have none to run. */
function endedEarly({ title: [name = ''], file = name }: Test, { folder, text }: Invoked): boolean {
  try {
    return !FILTER.test(text) && DECLARES_TEST.test(readFileSync(resolve(folder, file), 'utf8'));
  } catch {
    // The command has removed it, or ran in another folder.
    return false;
  }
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
