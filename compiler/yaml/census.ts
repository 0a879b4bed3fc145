// Counts a long text's nodes, stages and instances from its tokens alone. Parsing costs ten times as much, and a
// kilobyte a node. The counts are never too high; the exact ones are made later, from the tree.
import { CST, Lexer } from 'yaml';
import {
  MAX_INSTANCES,
  MAX_NODES,
  MAX_STAGES,
  TOO_MANY_INSTANCES,
  TOO_MANY_NODES,
  TOO_MANY_STAGES,
} from '../files/limits';
import { passesNodes } from './line-census';

/** The value of a key, or the inside of brackets. */
interface Frame {
  role: 'top' | 'stages' | 'instances' | 'other';
  column: number;
  bracket?: string;
  /** The column of its own "- ", once it has one. */
  dash?: number;
  items: number;
}

/** Deeper text is left for the parser, which refuses it at once. */
const MOST_FRAMES = 256;
const MARKS: string[] = [CST.SCALAR, CST.DOCUMENT, CST.FLOW_END];

/** The first limit that the text is over, and where. */
export function census(text: string): { start: number; message: string } | undefined {
  const passed = passesNodes(text, MAX_NODES);
  if (passed !== undefined) return { start: passed, message: TOO_MANY_NODES };
  const tally = new Tally();
  let [offset, lineStart, unquoted, word] = [0, 0, false, ''];
  // Where the present key or item starts on its line.
  let column: number | undefined;
  for (const lexeme of new Lexer().lex(text)) {
    const first = lexeme.charAt(0);
    if (!unquoted && first < ' ' && MARKS.includes(lexeme)) {
      if (lexeme === CST.FLOW_END) return undefined;
      unquoted = lexeme === CST.SCALAR;
      continue;
    }
    if (lexeme.endsWith('\n')) [lineStart, column] = [offset + lexeme.length, undefined];
    else if (first !== ' ' && first !== '\t') {
      column ??= offset - lineStart;
      if (unquoted) word = lexeme;
      else if (first === '"' || first === "'") word = lexeme.slice(1, -1);
      else {
        const message = tally.note(lexeme, column, word);
        if (message) return { start: offset, message };
        if (tally.frames.length > MOST_FRAMES) return undefined;
        if (lexeme === '-') column = undefined;
      }
    }
    offset += lexeme.length;
    unquoted = false;
  }
  return undefined;
}

class Tally {
  readonly frames: Frame[] = [];
  #top: Frame = { role: 'top', column: -1, items: 0 };
  #brackets = 0;
  #nodes = 1;
  #stages = 0;

  /** Takes in a token that is no text. `word` is the text before it. Gives the refusal, once there is one. */
  note(token: string, column: number, word: string): string | undefined {
    if (token === ':') this.#key(word, column);
    else if (token === '-' && this.#brackets === 0) {
      while (this.#top.column > column) this.#leave();
      this.#top.dash ??= column;
      this.#item(this.#top.dash === column);
    } else if (token === '[' || token === '{') {
      const nested = token === '[' && (this.#top.bracket !== undefined || this.#top.dash !== undefined);
      this.#enter({ role: nested ? 'other' : this.#top.role, column, bracket: token, items: 0 });
      this.#brackets++;
    } else if (this.#brackets > 0 && (token === ',' || token === ']' || token === '}')) {
      while (!this.#top.bracket) this.#leave();
      if (token !== ',') {
        this.#leave();
        this.#brackets--;
      } else if (this.#top.bracket === '[') this.#item(true);
    }
    if (this.#stages > MAX_STAGES) return TOO_MANY_STAGES;
    if (this.#top.role === 'instances' && this.#top.items > MAX_INSTANCES) return TOO_MANY_INSTANCES;
    return this.#nodes > MAX_NODES ? TOO_MANY_NODES : undefined;
  }

  #key(key: string, column: number): void {
    if (this.#brackets === 0) while (this.#top.column >= column) this.#leave();
    const within = this.#top.role;
    let role: Frame['role'] = 'other';
    if (key === 'stages' && (within === 'top' || within === 'stages')) role = 'stages';
    if (key === 'for-each' && within === 'stages') role = 'instances';
    this.#enter({ role, column, items: 0 });
    this.#nodes += 2;
  }

  /** An item that is not the frame's `own` is in a list inside it. */
  #item(own: boolean): void {
    this.#nodes++;
    if (own) this.#top.items++;
    if (own && this.#top.role === 'stages') this.#stages++;
  }

  #enter(frame: Frame): void {
    this.frames.push(this.#top);
    this.#top = frame;
  }

  #leave(): void {
    this.#top = this.frames.pop() ?? this.#top;
  }
}
