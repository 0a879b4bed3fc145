import { MAX_SPEC_LINES } from '../limits';
import { load, type ReadFile } from '../load';

/** Reads and decodes a spec's Markdown, of which every line may become a criterion or a task. */
export function loadSpec(file: string, read: ReadFile): ReturnType<typeof load> {
  const loaded = load(file, read);
  const { source } = loaded.report;
  const start = { start: 0, end: 0 };
  if (source.range({ start: source.text.length, end: 0 }).line > MAX_SPEC_LINES)
    loaded.report.add('limit', start, 'This file is longer than the limit of 50,000 lines. Split the spec.');
  return loaded;
}
