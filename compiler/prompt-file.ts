// The file that a stage's `prompt-file` names.
import { load, type ReadFile } from './load';
import type { Report } from './report';
import { type Scalar, weightOf } from './yaml/tree';

export interface PromptFile {
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** All of it, as if it were written in a pipeline. Undefined if it cannot be read as text. */
  text: Scalar | undefined;
}

export function readPromptFile(path: string, read: ReadFile): PromptFile {
  const { report, found } = load(path, read);
  const { text } = report.source;
  const whole = { start: 0, end: text.length };
  if (!report.failed && text.trim() === '')
    report.add('empty-file', whole, "This file is empty. Write the agent's task in it.");
  const node: Scalar = { kind: 'scalar', text, style: 'plain', ...whole, weight: weightOf(text), height: 0 };
  return { report, found, text: report.failed ? undefined : node };
}
