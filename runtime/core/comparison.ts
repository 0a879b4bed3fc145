// How a directory's checks differ from the accepted ones.

import type { Change } from '../summary';
import type { Invocation } from './actions';
import type { Span } from './events';

export interface ComparisonRequest {
  /** The files as they are. */
  tree: string;
  /** The changes that nothing has accepted yet, oldest first: those of earlier stages, and then this one's. */
  earlier: Span[];
  own: Span[];
  /** The guard's globs. */
  paths: string[];
  /** The gate's commands, since the scripts that they name are checks too. */
  commands: { criteria: string[]; invocation: Invocation }[];
}

/** Each tree is `tree` itself where there is nothing to put back. */
export interface Comparison {
  tree: string;
  /** The accepted checks that were changed or deleted, and new configuration. New tests are not listed. */
  changes: Change[];
  /** With the accepted checks put back. New tests stay, and new configuration goes. */
  putBack: string;
  /**
   * A new test may fail in `putBack` only for want of a new helper or fixture. These trees have no such test, so if
   * the gate passes on them all, the change to the checks is not why it passed.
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
  /** New comments that silence a linter or type checker. */
  suppressions: { path: string; comment: string }[];
}
