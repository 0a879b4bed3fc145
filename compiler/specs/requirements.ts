// Reads the criteria of a Kiro or Spec Kit file.
import type { Span } from '../source';

/** One acceptance criterion. Its span is its text in the file. */
export interface Requirement extends Span {
  /** Unique in its file: `2.1`, `FR-001`. */
  id: string;
  /** On one line, without Markdown's emphasis. */
  text: string;
  /** The id of the requirement or user story that it belongs to, by which a `ref` names all of its criteria. */
  group: string | null;
}

export function readRequirements(_text: string): Requirement[] {
  return [];
}
