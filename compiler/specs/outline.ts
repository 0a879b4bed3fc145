// A Markdown file as lines that know their headings, for formats whose criteria are whole blocks.
import { memoizeLatest } from '../memoize';
import { type Line, plainText, readLines, withoutHidden } from './markdown';

export interface OutlineLine extends Line {
  /** Without markup. */
  text: string;
  /** In a fenced block, so it is part of the text around it and starts nothing. */
  code: boolean;
  box: boolean;
  /** The headings above it, outermost first. */
  headings: OutlineLine[];
}

export interface Outline {
  /** The text with its comments blanked, which the lines' spans index. */
  file: string;
  lines: OutlineLine[];
}

const FENCE = /^(?:`{3,}|~{3,})/;
const AFTER_BOX = /\[[ xX-]\](?:\\?\*)?\s*$/;

export const readOutline = memoizeLatest(outlineOf);

function outlineOf(text: string): Outline {
  const hidden = withoutHidden(text);
  const code: Line[] = [];
  const file = text.replace(/[^\r\n]+/g, (raw, index: number) => {
    const shown = hidden.slice(index, index + raw.length);
    const content = raw.trim();
    if (/[^ ]/.test(shown) || content === '' || FENCE.test(content)) return shown;
    const start = index + raw.indexOf(content);
    code.push({ kind: 'prose', depth: 0, number: null, adjacent: true, start, end: start + content.length });
    return raw;
  });
  const isCode = new Set(code);
  const restOfLine = /[^\r\n]*/y;
  let headings: OutlineLine[] = [];
  const lines = [...readLines(hidden), ...code]
    .sort((a, b) => a.start - b.start)
    .map((read): OutlineLine => {
      restOfLine.lastIndex = read.end;
      const cells = read.kind === 'row' ? (restOfLine.exec(file)?.[0].trimEnd().length ?? 0) : 0;
      if (read.kind === 'heading') headings = headings.filter(({ depth }) => depth < read.depth);
      // A spread would take twice as long as all the rest.
      const { kind, depth, number, adjacent, start, end } = read;
      const line = {
        kind,
        depth,
        number,
        adjacent,
        start,
        end: end + cells,
        text: plainText(file, [cells > 0 ? { ...read, end: end + cells } : read]).text,
        code: isCode.has(read),
        box: read.kind !== 'prose' && AFTER_BOX.test(file.slice(Math.max(0, read.start - 12), read.start)),
        headings,
      };
      if (read.kind === 'heading') headings = [...headings, line];
      return line;
    });
  return { file, lines };
}

/** Splits lines before each one that `starts` a block. Those before the first block are left out. */
export function blocksOf(lines: OutlineLine[], starts: (line: OutlineLine) => boolean): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    if (!line.code && starts(line)) blocks.push({ head: line, body: [] });
    else blocks.at(-1)?.body.push(line);
  }
  return blocks;
}

export interface Block {
  head: OutlineLine;
  body: OutlineLine[];
}
