// The library's own checker stops at the first mistake and knows nothing of stages, so this one
// walks the tree itself and asks the library only about overloads.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Code } from '../codes';
import type { Span } from '../files/source';
import { quote, quoteAll } from '../reporting/wording';
import { checkCall, checkOperator } from './operations';
import { resultOf } from './overloads';
import {
  BOOL,
  type CheckContext,
  DYN,
  fits,
  join,
  type Listener,
  type Members,
  members,
  type Names,
  nameOf,
  type Type,
} from './types';

type Access = Extract<ASTNode, { op: '.' | '.?' | '[]' | '[?]' }>;

const TYPE_NAMES = ['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type'];

/** The types of common literals, by `typeof` their parsed value. The CEL library is asked about the rest. */
const LITERALS: Partial<Record<string, Type>> = {
  string: { kind: 'string' },
  bigint: { kind: 'int' },
  number: { kind: 'double' },
  boolean: BOOL,
};

export class Checker implements CheckContext {
  readonly selections = new Map<ASTNode, ASTNode | undefined>();
  failed = false;
  readonly #bound: [string, Type][] = [];

  constructor(
    readonly source: string,
    private readonly names: Names,
    readonly listener: Listener,
  ) {}

  fail(code: Code, at: Span, message: string, instead?: string): Type {
    this.failed = true;
    this.listener.problem(code, at, message, instead);
    return DYN;
  }

  check(node: ASTNode): Type {
    const type = this.#infer(node);
    if (isInputs(type)) this.listener.input(true);
    if (type.kind !== 'members' || !type.about) return type;
    const { stage } = type.about;
    if (stage === undefined) return this.fail('expression-name', node, 'Name one stage here: stages.ID.');
    this.listener.use({ stage, output: true, start: node.start, end: node.end });
    return { ...type, about: undefined, takenFrom: type.about };
  }

  checkWith(name: string, type: Type, node: ASTNode): Type {
    this.#bound.push([name, type]);
    const result = this.check(node);
    this.#bound.pop();
    return result;
  }

  requireBoolean(node: ASTNode, type: Type): void {
    if (!fits(type, BOOL)) this.fail('expression-type', node, notBoolean(this.text(node), type));
  }

  text({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  #infer(node: ASTNode): Type {
    const type = this.#typeOf(node);
    this.listener.typed?.(node, type, node.op === 'id' && this.#bound.some(([name]) => name === node.args));
    return type;
  }

  #typeOf(node: ASTNode): Type {
    switch (node.op) {
      case 'value':
        return LITERALS[typeof node.args] ?? resultOf(this.text(node)) ?? DYN;
      case 'id':
        return this.#variable(node, node.args);
      case '.':
      case '.?':
      case '[]':
      case '[?]':
        return this.#access(node);
      case 'list':
        return { kind: 'list', element: join(node.args.map((item) => this.check(item))) };
      case 'map':
        return this.#object(node.args);
      case 'call':
      case 'rcall':
        return checkCall(node, this);
      default:
        return checkOperator(node, this);
    }
  }

  #object(pairs: [ASTNode, ASTNode][]): Type {
    for (const [key] of pairs) this.check(key);
    const types = pairs.map(([, value]) => this.check(value));
    const named = pairs.flatMap(([key], index) =>
      key.op === 'value' && typeof key.args === 'string' ? [[key.args, types[index] ?? DYN]] : [],
    );
    const allNamed = named.length > 0 && named.length === pairs.length;
    return allNamed ? members('field', Object.fromEntries(named)) : { kind: 'map', element: join(types) };
  }

  #variable(at: Span, name: string): Type {
    const { variables, absent } = this.names;
    const bound = this.#bound.findLast(([other]) => other === name)?.[1];
    if (!bound) this.listener.read(name);
    const type = bound ?? variables.get(name);
    if (type) return type;
    if (TYPE_NAMES.includes(name)) return { kind: 'type' };
    const elsewhere = absent.get(name);
    if (elsewhere) return this.fail('expression-name', at, elsewhere);
    const holders = [...variables].filter(([, value]) => value.kind === 'members' && value.get(name));
    const paths = holders.map(([holder]) => `${holder}.${name}`);
    const {
      advice = `The names here are ${quoteAll(variables.keys(), 'and')}. Text goes in quotes.`,
      meant,
    } =
      paths.length > 0
        ? {
            advice: `Did you mean ${quoteAll(paths, 'or')}?`,
            meant: paths.length === 1 ? paths[0] : undefined,
          }
        : this.listener.suggest(name, () => [
            ...variables.keys(),
            ...this.#bound.map(([each]) => each),
            'true',
            'false',
          ]);
    return this.fail(
      'expression-name',
      at,
      `${quote(name)} is not a name that an expression knows. ${advice}`,
      meant,
    );
  }

  #access(node: Access): Type {
    const [target, key] = node.args;
    const type = this.#infer(target);
    const at = typeof key === 'string' ? { start: node.pos, end: node.end } : key;
    if (typeof key === 'string' && !this.selections.has(node)) this.selections.set(node, undefined);
    const index: Type = typeof key === 'string' ? { kind: 'string' } : this.check(key);
    const name = typeof key === 'string' ? this.text(at) : key.op === 'value' ? key.args : undefined;

    if (type.kind === 'dyn') return DYN;
    const isIndex = fits(index, { kind: 'int' }) && (typeof name !== 'number' || Number.isInteger(name));
    if (type.kind === 'map' || (type.kind === 'list' && isIndex)) return type.element;
    if (type.kind !== 'members' || !fits(index, { kind: 'string' })) {
      const advice = name === 'length' ? ' For its length, write size(…).' : '';
      const part = quote(typeof name === 'string' ? name : this.text(at));
      return this.fail(
        'expression-type',
        at,
        `${quote(this.text(target))} is ${nameOf(type)}, so it has no ${part}.${advice}`,
        key === 'length' && (type.kind === 'list' || type.kind === 'string') ? 'size()' : undefined,
      );
    }
    if (typeof name === 'string') return this.member(type, name, at);
    if (type.about) this.check(target);
    else if (isInputs(type)) this.listener.input(true);
    else return join([...type.names()].map((each) => type.get(each) ?? DYN));
    return DYN;
  }

  member(type: Members, name: string, at: Span): Type {
    const member = type.get(name);
    if (!member) {
      const code = type.noun === 'stage' ? 'unknown-stage' : 'expression-name';
      const elsewhere = type.absent?.get(name);
      if (elsewhere) return this.fail(code, at, elsewhere);
      const known = quoteAll(type.names(), 'and');
      const { advice = known ? `The ${type.noun}s are ${known}.` : 'Declare it first.', meant } =
        this.listener.suggest(name, () => type.names());
      const instead = meant && this.text(at).replace(name, () => meant);
      return this.fail(code, at, `There is no ${type.noun} ${quote(name)}. ${advice}`, instead);
    }
    if (isInputs(type)) this.listener.input(name);
    const { stage, outputs } = type.about ?? {};
    const { start, end } = at;
    if (type.about && stage === undefined) this.listener.use({ stage: name, output: false, start, end });
    else if (stage !== undefined && outputs) this.listener.use({ stage, output: name, start, end });
    else if (type.instanceOf && this.#readsResultsBlindly())
      this.listener.use({ stage: type.instanceOf, output: name, ofInstance: true, start, end });
    return member;
  }

  /** Whether `results` is read with no `status` or `has` test to skip the instances that gave no outputs. */
  #readsResultsBlindly(): boolean {
    return /\bresults\b/.test(this.source) && !/\.\s*status\b|\bhas\s*\(/.test(this.source);
  }
}

function isInputs(type: Type): boolean {
  return type.kind === 'members' && type.noun === 'input';
}

export function notBoolean(text: string, type: Type): string {
  const tests: Partial<Record<Type['kind'], string>> = {
    string: '!= ""',
    int: '> 0',
    double: '> 0',
    list: '!= []',
  };
  const test = tests[type.kind];
  const advice = test ? `Compare it with something, as in ${test}.` : 'Compare it with something.';
  return `${quote(text)} is ${nameOf(type)}, but a condition must be true or false. ${advice}`;
}
