// What every reader of a spec format takes and gives.
import type { Span } from '../files/source';
import type { PlainText } from './markdown';

export interface SpecFile {
  /** Its path, with forward slashes. */
  name: string;
  text: string;
}

/** One acceptance criterion. Its span is its text in the file. */
export interface Requirement extends PlainText {
  /** Unique among the files that are read together: `2.1`, `FR-001`. */
  id: string;
  /** On one line, without Markdown's emphasis. */
  text: string;
  /** The id of the requirement or user story that it belongs to, by which a `ref` names all of its criteria. */
  group: string | null;
  /** The group's heading, without its number. */
  title: string | null;
  /** Other names by which a `ref` finds it. Several criteria may share one. */
  aliases: string[];
  /** The form that its format asks for. With `any`, EARS is checked only if it says "shall". */
  form: 'ears' | 'any' | 'scenario';
  /** The id that it would have, had an earlier criterion not taken it. */
  repeats: string | null;
  /** The number that is written before it, where that is neither its position nor 1. */
  misnumbered: number | null;
}

/** Text that looks like a criterion and was not read. */
export interface Unread extends Span {
  text: string;
  /** Why not, and what to change. */
  advice: string;
}

export interface Reading {
  criteria: Requirement[];
  unread: Unread[];
  /** For a file that changes another spec: the groups of that spec which no longer hold. */
  replaces?: string[];
  /** Why the file is not valid in its format. */
  problem?: string;
}

export function requirement(
  { text, anchors, start, end }: PlainText,
  fields: Pick<Requirement, 'id'> & Partial<Requirement>,
): Requirement {
  const plain = { group: null, title: null, aliases: [], repeats: null, misnumbered: null };
  return { text, anchors, start, end, form: 'any', ...plain, ...fields };
}
