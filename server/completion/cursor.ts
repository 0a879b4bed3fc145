// Where the cursor stands in YAML that is being typed.
import type { Span } from '../../compiler/files/source';
import type { Edit } from '../../compiler/yaml/edit';
import type { Scalar } from '../../compiler/yaml/tree';

/** A key, or a position in a list. */
export type Step = string | number;

/** A mapping or a list, as far as the scanner could read it. */
export interface Frame {
  kind: 'mapping' | 'list';
  flow: boolean;
  indent: number;
  /** Undefined for the document, which holds the top mapping as a list would. */
  parent: Frame | undefined;
  /** The frame's key or index in its parent. */
  place: Step;
  /** The key or position that was read last. */
  step: Step;
  /** The frame's entries, except the one being typed. */
  values: Map<Step, string | Frame>;
}

/** A scalar, with its quotes. */
export interface Token extends Span {
  style: Scalar['style'];
  /** Whether the closing quote is missing. */
  open: boolean;
}

export interface Caret {
  /**
   * `key` has its colon. `entry` starts a new key or item of the frame. The others are the value at `step`:
   * `inline` after a colon or inside brackets, and `block` after a dash or on a line of its own.
   */
  role: 'key' | 'entry' | 'inline' | 'block';
  frame: Frame;
  step: Step;
  token: Token;
}

export interface Scan {
  caret: Caret;
  /** Edits that make the text parse: they close open quotes and brackets, and drop other half-typed keys. */
  repairs: Edit[];
}

export function openFrame(kind: Frame['kind'], indent: number, flow: boolean, parent?: Frame): Frame {
  const frame: Frame = { kind, flow, indent, parent, place: parent?.step ?? 0, step: -1, values: new Map() };
  if (parent && typeof parent.values.get(parent.step) !== 'object') parent.values.set(parent.step, frame);
  return frame;
}

/** The steps from the top mapping to the value at `step`. */
export function pathTo(frame: Frame, step: Step): Step[] {
  const path = [step];
  for (let each = frame; each.parent; each = each.parent) path.push(each.place);
  return path.reverse().slice(1);
}

export function frameAt(frame: Frame | undefined, step: Step): Frame | undefined {
  const value = frame?.values.get(step);
  return typeof value === 'object' ? value : undefined;
}

export function textAt(frame: Frame | undefined, step: Step): string | undefined {
  const value = frame?.values.get(step);
  return typeof value === 'string' ? value : undefined;
}

export function topOf(frame: Frame): Frame | undefined {
  let document = frame;
  while (document.parent) document = document.parent;
  return frameAt(document, 0);
}
