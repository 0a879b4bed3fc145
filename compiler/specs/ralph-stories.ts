// Finds the stories of a Ralph prd.json, with their places in the file.
// Its main file loads its parts in a way that no bundler follows.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
} from 'jsonc-parser/lib/esm/main.js';
import { Source, type Span } from '../files/source';

export interface Story {
  /** A story without one has its position. */
  id: string;
  line: number;
  passes: boolean;
  /** The value of `passes`, or the place after the story's last field. */
  mark: Span;
  fields: Record<string, unknown>;
}

/** Undefined for a text that is no JSON, or has no list `userStories`. `strays` are the lines of its other items. */
export function readStories(text: string): { stories: Story[]; strays: number[] } | undefined {
  const root = treeOf(text);
  const list = root && findNodeAtLocation(root, ['userStories']);
  if (list?.type !== 'array') return undefined;
  const source = new Source('', text);
  const stories: Story[] = [];
  const strays: number[] = [];
  for (const [index, node] of (list.children ?? []).entries()) {
    const { line } = source.range(spanOf(findNodeAtLocation(node, ['id']) ?? node));
    const last = node.type === 'object' ? node.children?.at(-1) : undefined;
    if (!last) {
      strays.push(line);
      continue;
    }
    const fields = getNodeValue(node);
    const passes = findNodeAtLocation(node, ['passes']);
    const { end } = spanOf(last);
    const mark = passes ? spanOf(passes) : { start: end, end };
    stories.push({ id: String(fields.id ?? index + 1), line, passes: fields.passes === true, mark, fields });
  }
  return { stories, strays };
}

/** The file's data, whatever its layout. A text that is no JSON stays as it is. */
export function withoutPasses(text: string): string {
  const root = treeOf(text);
  return root
    ? JSON.stringify(getNodeValue(root), (key, value) => (key === 'passes' ? undefined : value))
    : text;
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text.replace(/^\ufeff/, ' '), errors);
    return errors.length === 0 ? root : undefined;
  } catch (error) {
    // The parser recurses, and brackets may be nested without end.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}
