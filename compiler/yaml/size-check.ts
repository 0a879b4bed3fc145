// Refuses a long text that has too many nodes, stages or instances, from the lexer's tokens alone: parsing it would
// take ten times as long, and a kilobyte a node. The counts are never too high. Exact ones are made later, from the tree.
import { CST, Lexer } from 'yaml';
import {
  MAX_INSTANCES,
  MAX_NODES,
  MAX_STAGES,
  TOO_MANY_INSTANCES,
  TOO_MANY_NODES,
  TOO_MANY_STAGES,
} from '../files/limits';

/** One level of nesting: the value of a key, or the inside of brackets. */
interface Level {
  role: 'root' | 'stages' | 'instances' | 'other';
  column: number;
  bracket?: string;
  /** The column of the "- " of its items, once it has one. */
  dash?: number;
  items: number;
}

/** Deeper text is left for the parser, which refuses it at once. */
const MAX_LEVELS = 256;
/** The lexer emits these between tokens. They are not in the text. */
const MARKERS: string[] = [CST.SCALAR, CST.DOCUMENT, CST.FLOW_END];

/** The first limit that the text is over, and where. */
export function findExceededLimit(text: string): { start: number; message: string } | undefined {
  const counter = new Counter();
  let [offset, lineStart, unquoted, lastScalar] = [0, 0, false, ''];
  // Where the present key or item starts on its line.
  let column: number | undefined;
  for (const token of new Lexer().lex(text)) {
    const first = token.charAt(0);
    if (!unquoted && first < ' ' && MARKERS.includes(token)) {
      if (token === CST.FLOW_END) return undefined;
      unquoted = token === CST.SCALAR;
      continue;
    }
    if (token.endsWith('\n')) [lineStart, column] = [offset + token.length, undefined];
    else if (first !== ' ' && first !== '\t') {
      column ??= offset - lineStart;
      if (unquoted) lastScalar = token;
      else if (first === '"' || first === "'") lastScalar = token.slice(1, -1);
      else {
        const message = counter.add(token, column, lastScalar);
        if (message) return { start: offset, message };
        if (counter.outer.length > MAX_LEVELS) return undefined;
        if (token === '-') column = undefined;
      }
    }
    offset += token.length;
    unquoted = false;
  }
  return undefined;
}

class Counter {
  readonly outer: Level[] = [];
  #level: Level = { role: 'root', column: -1, items: 0 };
  #brackets = 0;
  #nodes = 1;
  #stages = 0;

  /** Counts a token that is not a scalar. Returns the error's message once a limit is passed. */
  add(token: string, column: number, lastScalar: string): string | undefined {
    if (token === ':') this.#key(lastScalar, column);
    else if (token === '-' && this.#brackets === 0) {
      while (this.#level.column > column) this.#leave();
      this.#level.dash ??= column;
      this.#item(this.#level.dash === column);
    } else if (token === '[' || token === '{') {
      const nested = token === '[' && (this.#level.bracket !== undefined || this.#level.dash !== undefined);
      this.#enter({ role: nested ? 'other' : this.#level.role, column, bracket: token, items: 0 });
      this.#brackets++;
    } else if (this.#brackets > 0 && (token === ',' || token === ']' || token === '}')) {
      while (!this.#level.bracket) this.#leave();
      if (token !== ',') {
        this.#leave();
        this.#brackets--;
      } else if (this.#level.bracket === '[') this.#item(true);
    }
    if (this.#stages > MAX_STAGES) return TOO_MANY_STAGES;
    if (this.#level.role === 'instances' && this.#level.items > MAX_INSTANCES) return TOO_MANY_INSTANCES;
    return this.#nodes > MAX_NODES ? TOO_MANY_NODES : undefined;
  }

  #key(key: string, column: number): void {
    if (this.#brackets === 0) while (this.#level.column >= column) this.#leave();
    const within = this.#level.role;
    let role: Level['role'] = 'other';
    if (key === 'stages' && (within === 'root' || within === 'stages')) role = 'stages';
    if (key === 'for-each' && within === 'stages') role = 'instances';
    this.#enter({ role, column, items: 0 });
    this.#nodes += 2;
  }

  /** `direct` is false for an item of a list that is nested in this level's list. */
  #item(direct: boolean): void {
    this.#nodes++;
    if (direct) this.#level.items++;
    if (direct && this.#level.role === 'stages') this.#stages++;
  }

  #enter(level: Level): void {
    this.outer.push(this.#level);
    this.#level = level;
  }

  #leave(): void {
    this.#level = this.outer.pop() ?? this.#level;
  }
}
