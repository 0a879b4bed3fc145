/** Lines and columns count from 1, in UTF-16 units. The end is exclusive. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export type Severity = 'error' | 'warning' | 'hint';

export interface Diagnostic extends Range {
  file: string;
  severity: Severity;
  code: string;
  message: string;
  /** Present only where there is a single right fix. */
  fix?: { title: string; edits: (Range & { text: string })[] };
}

/** A value, or a message for the user that says why there is none. */
export type Result<T> = { ok: true; value: T } | { ok: false; message: string };
