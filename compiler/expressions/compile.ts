import type { ASTNode, ParseError } from '@marcbachmann/cel-js';
import { applyEdits, type Span } from '../files/source';
import { memoize } from '../memoize';
import type { Expression } from '../plan';
import { quote } from '../reporting/wording';
import type { Edit } from '../yaml/edit';
import { cel, summarize } from './cel';
import { Checker } from './checker';
import { maskNames, needsMask } from './split';
import { DYN, type Listener, type Members, type Names, type Type } from './types';

export interface Typed {
  expression: Expression;
  /** `dyn` after a mistake. */
  type: Type;
}

const COMMON_MISTAKES: [RegExp, string][] = [
  [/[=!]==/, 'Compare with == or !=.'],
  [/(?<![=!<>])=(?!=)/, 'Compare with ==.'],
  [/\b(?:and|or|not)\b/, 'Write &&, || and ! for and, or and not.'],
  [/\$\w/, 'Expressions cannot read environment variables: declare an input.'],
];

const OPERATORS = new Map([
  ['=', '=='],
  ['and', '&&'],
  ['or', '||'],
]);

const parse = memoize((text) => cel().parse(text));
const check = memoize((text) => cel().check(text));

export function compileExpression(source: string, names: Names, listener: Listener): Typed {
  const whole = { start: 0, end: source.length };
  const failed = { expression: { cel: source }, type: DYN };
  const masked = maskNames(source, names.declared, names.variables.keys());
  const checker = new Checker(source, names, listener);
  let type: Type;
  try {
    type = checker.check(parse(masked).ast);
  } catch (error) {
    const { range } = error as Partial<ParseError>;
    const reason = explain(error, source);
    const advice =
      COMMON_MISTAKES.find(([habit]) => habit.test(source))?.[1] ?? 'Write CEL, such as inputs.count > 3.';
    const at = range && range.start < Math.min(range.end, source.length) ? range : whole;
    const message = `${quote(source)} is not an expression (${reason}). ${advice}`;
    listener.problem('expression-syntax', at, message, operatorFor(source, at));
    return failed;
  }
  if (checker.failed) return failed;

  const plain = masked === source ? source : unmask(checker);
  // The CEL library checks it too, since what it refuses would otherwise fail in the middle of a run.
  const { error } = check(plain);
  if (error) {
    const advice = /int.*double|double.*int/.test(error.summary)
      ? ' Write whole numbers with a fraction here, as in 1.0.'
      : '';
    listener.problem(
      'expression-type',
      whole,
      `${quote(source)} cannot be evaluated: ${summarize(error)}.${advice}`,
    );
    return failed;
  }
  return { expression: plain === source ? { cel: source } : { cel: plain, source }, type };
}

/** What to write for an operator of another language. The parser stops at the last "=" of "===". */
function operatorFor(source: string, { start, end }: Span): string | undefined {
  const written = source.slice(start, end);
  if (written === '=' && source[start - 1] === '=') return '';
  if (/[<>]/.test(source.charAt(end))) return undefined;
  return OPERATORS.get(written.toLowerCase());
}

function explain(error: unknown, source: string): string {
  if (error instanceof RangeError) return 'it is too long';
  const reason = summarize(error);
  if (reason.includes('EOF')) return 'it ends too soon';
  const { range } = error as Partial<ParseError>;
  const token = range && /^(?:Unexpected|Expected)/.test(reason) ? source.slice(range.start, range.end) : '';
  return token ? `${quote(token)} cannot stand there` : reason;
}

/** Writes `a.b-c` as `a["b-c"]`, and `has(a.b)`, which cannot take brackets, as `("b" in (a))`. */
function unmask({ source, selections }: Checker): string {
  const edits = [...selections].flatMap(([selection, has]) => editsFor(source, selection, has));
  edits.sort((a, b) => a.start - b.start);
  return applyEdits(source, edits);
}

function editsFor(source: string, { pos, end }: ASTNode, has: ASTNode | undefined): Edit[] {
  const name = source.slice(pos, end);
  const start = source.lastIndexOf('.', pos);
  if (!has) return needsMask(name) ? [{ start, end, text: `["${name}"]` }] : [];
  return [
    { start: has.start, end: has.start + 'has'.length, text: `("${name}" in ` },
    { start, end, text: ')' },
  ];
}

// Lists the names in an expression with their types. Only the language server uses this.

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
