import { markdownComments, readIgnores } from '../reporting/ignores';
import { Report } from '../reporting/report';
import { decodeText } from './decode';
import { MAX_FILE_BYTES } from './limits';
import { Source } from './source';

/** Throws as `fs.readFileSync` does. */
export type ReadFile = (path: string) => Uint8Array | string;

/** A folder's entries. Undefined for a path that is no folder, or cannot be read. */
export type ListFolder = (path: string) => { name: string; isFolder: boolean }[] | undefined;

const REASONS: Record<string, string> = {
  ENOENT: 'There is no such file. Check the path.',
  ENOTDIR: 'There is no such file. Check the path.',
  EISDIR: 'This is a folder. Name the pipeline file inside it.',
  EACCES: 'You are not allowed to read this file. Check its permissions.',
  EPERM: 'You are not allowed to read this file. Check its permissions.',
};

const START = { start: 0, end: 0 };

export function isMarkdown(file: string): boolean {
  return /\.(?:md|markdown)$/i.test(file);
}

/** Reads and decodes a file. `found` tells whether there is any text; the report says what is wrong. */
export function load(file: string, readFile: ReadFile): { report: Report; found: boolean } {
  const refuse = (code: 'unreadable-file' | 'limit', message: string): { report: Report; found: false } => {
    const report = new Report(new Source(file, ''));
    report.add(code, START, message);
    return { report, found: false };
  };
  let content: Uint8Array | string;
  try {
    content = readFile(file);
  } catch (error) {
    const { code = '', message }: NodeJS.ErrnoException =
      error instanceof Error ? error : new Error(String(error));
    return refuse('unreadable-file', REASONS[code] ?? `This file cannot be read: ${message}`);
  }
  if (Buffer.byteLength(content) > MAX_FILE_BYTES) {
    return refuse('limit', 'This file is larger than the limit of 4 MiB. Split it into several files.');
  }
  const { text, lossy } = typeof content === 'string' ? { text: content, lossy: false } : decodeText(content);
  const report = new Report(new Source(file, text.replace(/^\ufeff/, '')));
  const damage = report.source.text.search(lossy ? /[\0\ufffd]/ : /\0/);
  if (damage >= 0) {
    report.add(
      'encoding',
      { start: damage, end: damage + 1 },
      'This is not UTF-8 text, or UTF-16 with a byte-order mark. Save the file as UTF-8.',
    );
  }
  if (isMarkdown(file)) report.ignores = readIgnores(report.source, markdownComments(report.source), []);
  return { report, found: true };
}
