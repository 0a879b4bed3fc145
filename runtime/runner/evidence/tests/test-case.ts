/** One test of a report. */
export interface Test {
  /** Its suites or class, and then its own name. */
  title: string[];
  nested: boolean;
  /** `unknown` where a suite failed, and the report does not say which. */
  outcome: 'passed' | 'failed' | 'skipped' | 'unknown';
  message: string;
  /** The start of the failure's text, which is usually a stack. */
  detail: string;
  /** Where the report says that the test is. */
  file: string | undefined;
  line: string | undefined;
}
