/** One test of a report. */
export interface Test {
  /** Its suites or class, and then its own name. */
  title: string[];
  nested: boolean;
  /** `unknown` where the report shows a pass, and says elsewhere that some such test did not. `message` says why. */
  outcome: 'passed' | 'failed' | 'skipped' | 'unknown';
  message: string;
  /** The start of the failure's text, which is usually a stack. */
  detail: string;
  /** Where the report says that the test is. */
  file: string | undefined;
  line: string | undefined;
}

/** What one run of a command says of its tests. */
export interface Results {
  tests: Test[];
  /** A sentence on a failure that belongs to no test. */
  fault?: string;
}

export function nameOf({ title }: Test): string {
  return title.join(' › ');
}
