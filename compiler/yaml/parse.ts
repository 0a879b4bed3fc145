// Parses text with the `yaml` library, and collects its syntax errors and the places of its comments.
import { Composer, CST, type Document, Lexer, Parser } from 'yaml';
import { MAX_DEPTH } from '../files/limits';
import type { Span } from '../files/source';

export interface ParseError extends Span {
  code: string;
  message: string;
}

export interface Parsed {
  document: Document.Parsed | undefined;
  /** In the order of the text. Most after the first only follow from it. */
  errors: ParseError[];
  layout: Layout;
}

/** The parser's stack also holds the document and the current scalar. */
const MAX_STACK = MAX_DEPTH + 2;

/** Drives the library's lexer, parser and composer by hand, to refuse deep nesting before anything recurses into it. */
export function parse(text: string): Parsed {
  const parser = new Parser();
  // Duplicate keys are found later: the library's own check is quadratic.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, merge: false });
  const documents: Document.Parsed[] = [];
  const errors: ParseError[] = [];
  const compose = (tokens: Iterable<CST.Token>): void => {
    for (const token of tokens) documents.push(...composer.next(token));
  };
  const openBrackets: number[] = [];
  const layout = new Layout();
  let previous = '';
  // Whether the line holds only its indent and dashes so far.
  let atLineStart = true;
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    if (previous !== CST.SCALAR) checkToken(lexeme, start, openBrackets, errors);
    else if (atLineStart) checkPastedText(lexeme, start, errors);
    if (lexeme !== CST.SCALAR && lexeme !== CST.DOCUMENT)
      atLineStart = lexeme.endsWith('\n') || (atLineStart && /^[ -]*$/.test(lexeme));
    layout.add(lexeme, start, previous === CST.SCALAR);
    previous = lexeme;
    compose(parser.next(lexeme));
    if (parser.stack.length > MAX_STACK) {
      return { document: undefined, errors: [{ start, end: start + 1, code: 'DEPTH', message: '' }], layout };
    }
  }
  checkToken(CST.FLOW_END, text.length, openBrackets, errors);
  compose(parser.end());
  documents.push(...composer.end(true, text.length));

  const [document, second] = documents.filter(hasContent);
  for (const { pos, code, message } of document?.errors ?? [])
    errors.push({ start: pos[0], end: pos[1], code, message });
  if (second)
    errors.push({ start: second.range[0], end: second.range[0] + 3, code: 'MULTIPLE_DOCS', message: '' });
  return { document, errors: errors.sort((a, b) => a.start - b.start), layout };
}

/**
 * Finds what the library ignores (it drops the "!" of `run: ! grep x`), and what it reports far
 * from the cause (a quote or bracket that never closes).
 */
function checkToken(lexeme: string, start: number, openBrackets: number[], errors: ParseError[]): void {
  const add = (code: string, at: number, length = 1): void => {
    errors.push({ start: at, end: at + length, code, message: '' });
  };
  const first = lexeme.charAt(0);
  if (first === '!' && lexeme !== '!!str') add('TAG', start, lexeme.length);
  else if ((first === '"' || first === "'") && !lexeme.slice(1).endsWith(first)) add('OPEN_QUOTE', start);
  else if (lexeme === '[' || lexeme === '{') openBrackets.push(start);
  else if (lexeme === ']' || lexeme === '}') openBrackets.pop();
  else if (lexeme === CST.FLOW_END) {
    const innermost = openBrackets.splice(0).at(-1);
    if (innermost !== undefined && errors.at(-1)?.code !== 'OPEN_QUOTE') add('OPEN_BRACKET', innermost);
  }
}

/** Text copied from a web page or a chat may start a line with a no-break space or a code fence. */
function checkPastedText(text: string, start: number, errors: ParseError[]): void {
  const [, lead, spaces] = /^(|-|[\w-]+:)([\u00a0\u2007\u202f\u3000]+)/.exec(text) ?? [];
  if (lead !== undefined && spaces) {
    const at = start + lead.length;
    errors.push({ start, end: at + spaces.length, code: 'ODD_SPACE', message: '' });
  } else if (text.startsWith('```')) errors.push({ start, end: start + 3, code: 'FENCE', message: '' });
}

function hasContent({ contents, errors }: Document.Parsed): boolean {
  return errors.length > 0 || (contents !== null && contents.range[0] < contents.range[1]);
}

/** Where the comments are. Only the lexer can tell a comment from a "#" inside a value. */
class Layout {
  readonly comments: Span[] = [];
  /** The scalars of more than one line. A block scalar starts at its `|` or `>`. */
  readonly multilineValues: Span[] = [];
  #blockHeader: number | undefined;

  /** `unquoted` marks the text of a plain or block scalar. */
  add(lexeme: string, start: number, unquoted: boolean): void {
    const first = lexeme.charAt(0);
    if (unquoted || first === '"' || first === "'") {
      if (this.#blockHeader !== undefined || lexeme.includes('\n')) {
        const end = start + lexeme.trimEnd().length - 1;
        this.multilineValues.push({ start: this.#blockHeader ?? start, end });
      }
      this.#blockHeader = undefined;
    } else if (first === '#') this.comments.push({ start, end: start + lexeme.trimEnd().length });
    else if (first === '|' || first === '>') this.#blockHeader = start;
  }
}
