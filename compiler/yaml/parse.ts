import { Composer, CST, type Document, Lexer, Parser } from 'yaml';
import { MAX_DEPTH } from '../files/limits';
import type { Span } from '../files/source';
import { Layout } from './layout';

export interface SyntaxFault extends Span {
  code: string;
  message: string;
}

export interface Parsed {
  document: Document.Parsed | undefined;
  /** In the order of the text. Most after the first only follow from it. */
  faults: SyntaxFault[];
  layout: Layout;
}

/** The parser's stack also holds the document and the scalar at hand. */
const MAX_STACK = MAX_DEPTH + 2;

/** Drives the library's stages by hand, to refuse deep nesting before anything recurses into it. */
export function parse(text: string): Parsed {
  const parser = new Parser();
  // Duplicate keys are found later: the library's own check is quadratic.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, merge: false });
  const documents: Document.Parsed[] = [];
  const faults: SyntaxFault[] = [];
  const compose = (tokens: Iterable<CST.Token>): void => {
    for (const token of tokens) documents.push(...composer.next(token));
  };
  const open: number[] = [];
  const layout = new Layout();
  let previous = '';
  // Whether the line holds only its indent and dashes so far.
  let opening = true;
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    if (previous !== CST.SCALAR) watch(lexeme, start, open, faults);
    if (previous === CST.SCALAR && opening) watchOpening(lexeme, start, faults);
    if (lexeme !== CST.SCALAR && lexeme !== CST.DOCUMENT)
      opening = lexeme.endsWith('\n') || (opening && /^[ -]*$/.test(lexeme));
    layout.note(lexeme, start, previous === CST.SCALAR);
    previous = lexeme;
    compose(parser.next(lexeme));
    if (parser.stack.length > MAX_STACK) {
      return { document: undefined, faults: [{ start, end: start + 1, code: 'DEPTH', message: '' }], layout };
    }
  }
  watch(CST.FLOW_END, text.length, open, faults);
  compose(parser.end());
  documents.push(...composer.end(true, text.length));

  const [document, second] = documents.filter(hasContent);
  for (const { pos, code, message } of document?.errors ?? [])
    faults.push({ start: pos[0], end: pos[1], code, message });
  if (second)
    faults.push({ start: second.range[0], end: second.range[0] + 3, code: 'MULTIPLE_DOCS', message: '' });
  return { document, faults: faults.sort((a, b) => a.start - b.start), layout };
}

/**
 * Finds what the library passes over (it drops the "!" of `run: ! grep x`), and what it reports far
 * from the cause (a quote or bracket that never closes). `open` holds the brackets now open.
 */
function watch(lexeme: string, start: number, open: number[], faults: SyntaxFault[]): void {
  const fault = (code: string, at: number, length = 1): void => {
    faults.push({ start: at, end: at + length, code, message: '' });
  };
  const [first] = lexeme;
  if (first === '!' && lexeme !== '!!str') fault('TAG', start, lexeme.length);
  else if ((first === '"' || first === "'") && !lexeme.slice(1).endsWith(first)) fault('OPEN_QUOTE', start);
  else if (lexeme === '[' || lexeme === '{') open.push(start);
  else if (lexeme === ']' || lexeme === '}') open.pop();
  else if (lexeme === CST.FLOW_END) {
    const innermost = open.splice(0).at(-1);
    if (innermost !== undefined && faults.at(-1)?.code !== 'OPEN_QUOTE') fault('OPEN_BRACKET', innermost);
  }
}

/** Finds what comes with text that is copied from a web page or a chat, in the first text of a line. */
function watchOpening(text: string, start: number, faults: SyntaxFault[]): void {
  const [, lead, spaces] = /^(|-|[\w-]+:)([\u00a0\u2007\u202f\u3000]+)/.exec(text) ?? [];
  if (lead !== undefined && spaces) {
    const at = start + lead.length;
    faults.push({ start, end: at + spaces.length, code: 'ODD_SPACE', message: '' });
  } else if (text.startsWith('```')) faults.push({ start, end: start + 3, code: 'FENCE', message: '' });
}

function hasContent({ contents, errors }: Document.Parsed): boolean {
  return errors.length > 0 || (contents !== null && contents.range[0] < contents.range[1]);
}
