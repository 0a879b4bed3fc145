// What each topic of a hover is given, and what it gives.
import type { Span } from '../../compiler/files/source';
import type { Reading } from '../../runtime/reading/detail';
import type { Pipeline } from '../pipeline';
import type { Markup } from './markup';
import type { Document } from './spot';

export interface Asked {
  document: Document;
  offset: number;
  markup: Markup;
  /** The latest run. */
  runOf(pipeline: Pipeline): Reading | undefined;
}

export interface Said {
  at?: Span;
  /** Those that are no text are left out. */
  paragraphs: (string | false | undefined)[];
}
