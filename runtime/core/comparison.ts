// How a directory's checks differ from the accepted ones.

import type { Change } from '../summary';

/** Each tree is `tree` itself where there is nothing to put back. */
export interface Comparison {
  tree: string;
  /** The accepted checks that were changed or deleted, and new configuration. New tests are not listed. */
  changes: Change[];
  /** With the accepted checks put back. New tests stay, and new configuration goes. */
  putBack: string;
  /**
   * A new test may fail in `putBack` only for want of a new helper or fixture. These trees have no such test, so if
   * the gate passes on them all, the change to the checks is not why it passed. One may be `putBack` itself.
   */
  withoutNewTests: string[];
  /** With the accepted instruction files for agents put back, and nothing else. */
  forJudge: string;
  /** The code that the stage began with, under the present checks. Null unless its own work wrote a test. */
  startingCode: string | null;
  /** The criteria on which the accepted checks have nothing to say, with what did not exist. */
  ownEvidence: { criterion: string; missing: string }[];
  /** The criteria whose command runs tests, as far as can be told. */
  runTests: string[];
  /** New comments that silence a linter or type checker, and code that asks whether it is under test. */
  suppressions: { path: string; comment: string; testAware?: boolean }[];
}
