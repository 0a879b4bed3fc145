import type { Range } from './diagnostic';
import { criterionId } from './emit/gate';
import type { Source, Span } from './source';
import { child, entry, head, items, type Node, scalar } from './yaml/tree';

/** Where the parts of a pipeline stand. Each range is on the part's first line. */
export interface Outline {
  range: Range;
  /** This file's own, at any depth. A nested stage's id is its path: `group/child`. */
  stages: { id: string; range: Range; criteria: { id: string; range: Range }[] }[];
}

export function outlineOf(root: Node | undefined, source: Source): Outline {
  const firstLine = ({ start, end }: Span): Range =>
    source.range({ start, end: Math.min(end, source.lineAt(start).end) });
  const within = (holder: Node | undefined, prefix: string): Outline['stages'] =>
    items(child(holder, 'stages')).flatMap((stage) => {
      const id = scalar(stage, 'id')?.text;
      if (!id) return [];
      const criteria = items(child(stage, 'gate')).map((node, index) => ({
        id: criterionId(node, index),
        range: firstLine(node),
      }));
      return [{ id: prefix + id, range: firstLine(stage), criteria }, ...within(stage, `${prefix}${id}/`)];
    });
  const stages = within(root, '');
  return { range: firstLine(entry(root, 'name')?.key ?? (root ? head(root) : { start: 0, end: 0 })), stages };
}
