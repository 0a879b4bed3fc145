import type { Code } from '../codes';
import type { Fix } from '../report';
import type { Span } from '../source';

/** Its span, and those of its fix, are within the sentence. */
export interface Finding extends Span {
  code: Code;
  message: string;
  fix?: Fix | undefined;
}
