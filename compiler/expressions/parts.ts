// Lists the names in an expression with their types. Only the language server uses this.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Span } from '../files/source';
import { compileExpression, type Typed } from './compile';
import type { Listener, Names } from './context';
import type { Members, Type } from './types';

/** Its span is the name alone, without quotes. */
export interface Part extends Span {
  name: string;
  /** The whole path that ends in the name: all of `a.b.c` for `c`. */
  path: Span;
  type: Type;
  /** The object that it is a member of. */
  of: Members | undefined;
  /** Whether the expression binds the name itself, as `map` does. */
  bound: boolean;
}

export interface Parts extends Typed {
  parts: Part[];
  sound: boolean;
}

export function partsOf(source: string, names: Names): Parts {
  const types = new Map<ASTNode, Type>();
  const parts: Part[] = [];
  let sound = true;

  function add(at: Span | undefined, path: ASTNode, holder?: ASTNode, bound = false): void {
    const [type, of] = [types.get(path), holder && types.get(holder)];
    if (!at || !type) return;
    const { start, end } = at;
    const name = source.slice(start, end);
    parts.push({ start, end, name, path, type, of: of?.kind === 'members' ? of : undefined, bound });
  }

  /** The span inside a string literal's quotes. Undefined for any other node, or a string with escapes. */
  function inQuotes(node: ASTNode): Span | undefined {
    if (node.op !== 'value' || typeof node.args !== 'string' || node.args === '') return undefined;
    const start = source.lastIndexOf(node.args, node.end - node.args.length - 1);
    return start > node.start ? { start, end: start + node.args.length } : undefined;
  }

  const listener: Listener = {
    problem() {
      sound = false;
    },
    read() {},
    use() {},
    input() {},
    suggest: () => ({}),
    typed(node, type, bound) {
      types.set(node, type);
      if (node.op === 'id') add(node, node, undefined, bound);
      else if (node.op === '.' || node.op === '.?')
        add({ start: node.pos, end: node.end }, node, node.args[0]);
      else if (node.op === '[]' || node.op === '[?]') add(inQuotes(node.args[1]), node, node.args[0]);
      else if (node.op === 'in') add(inQuotes(node.args[0]), node, node.args[1]);
    },
  };
  const typed = compileExpression(source, names, listener);
  return { ...typed, parts, sound };
}
