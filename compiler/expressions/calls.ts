import type { ASTNode } from '@marcbachmann/cel-js';
import { listed, quote } from '../reporting/wording';
import { cel, summarize } from './cel';
import { resultOf, sample, signatures } from './overloads';
import { BOOL, type CheckContext, DYN, fits, nameOf, STRING, type Type } from './types';

type Call = Extract<ASTNode, { op: 'call' | 'rcall' }>;

const LOOPS = ['all', 'exists', 'exists_one', 'filter', 'map'];

const CONVERSIONS = new Map(
  Object.entries({
    duration: '1h30m',
    timestamp: '2030-01-31T12:00:00Z',
    int: '12',
    uint: '12',
    double: '1.5',
    bool: 'true',
  }),
);

export function checkCall(node: Call, checker: CheckContext): Type {
  const [name, receiver, args] = node.op === 'call' ? [node.args[0], undefined, node.args[1]] : node.args;
  const [first, ...rest] = args;
  if (name === 'has' && first?.op === '.' && args.length === 1 && !receiver) {
    checker.selections.set(first, node);
    checker.check(first);
    return BOOL;
  }
  if (receiver && first?.op === 'id' && rest.length > 0) {
    if (LOOPS.includes(name)) return checkLoop(name, receiver, first.args, rest, checker);
    const [value, body] = rest;
    if (name === 'bind' && checker.text(receiver) === 'cel' && value && body) {
      return checker.checkWith(first.args, checker.check(value), body);
    }
  }

  const receiverType = receiver && checker.check(receiver);
  // For a misspelt macro such as `mpa(x, …)`, `x` is still bound, to avoid a second error.
  const bound =
    receiver && first?.op === 'id' && rest.length > 0 && !signatures().has(name) ? first.args : undefined;
  const types = args.map((arg) => (bound ? checker.checkWith(bound, DYN, arg) : checker.check(arg)));
  if (name === 'matches' && first?.op === 'value' && typeof first.args === 'string')
    checkPattern(first, first.args, checker);
  if (name === 'sum' && receiverType?.kind === 'list' && !fits(receiverType.element, { kind: 'double' }))
    return checker.fail(
      'expression-type',
      node,
      `"sum" adds numbers, but this list holds ${nameOf(receiverType.element)}. Pick the numbers with map(…).`,
    );
  const result = resultOf(
    `${receiverType ? `${sample(receiverType)}.` : ''}${name}(${types.map(sample).join(', ')})`,
  );
  if (result && !receiver && first?.op === 'value') checkConversion(node, name, checker);
  if (result) return result;

  const functions = signatures();
  const ways = functions.get(name);
  if (!ways) {
    const start = receiver ? checker.source.indexOf(name, receiver.end) : node.start;
    const { advice = 'Expressions have the functions of CEL, such as size and contains.', meant } =
      checker.listener.suggest(name, () => new Set([...functions.keys(), ...LOOPS, 'has']));
    return checker.fail(
      'expression-name',
      { start, end: start + name.length },
      `There is no function ${quote(name)}. ${advice}`,
      meant === name ? undefined : meant,
    );
  }
  const given = `${receiverType ? `on ${nameOf(receiverType)} ` : ''}with ${listed(types.map(nameOf), 'and') || 'nothing'}`;
  return checker.fail(
    'expression-type',
    node,
    `${quote(name)} cannot be called ${given}. Call it as ${listed(ways, 'or')}.`,
  );
}

function checkLoop(
  name: string,
  receiver: ASTNode,
  variable: string,
  steps: ASTNode[],
  checker: CheckContext,
): Type {
  const range = checker.check(receiver);
  let element = DYN;
  if (range.kind === 'list') element = range.element;
  else if (range.kind === 'members') element = STRING;
  else if (range.kind !== 'map' && range.kind !== 'dyn') {
    checker.fail(
      'expression-type',
      receiver,
      `${quote(name)} goes through a list or an object, but this is ${nameOf(range)}.`,
    );
  }
  let last = DYN;
  for (const step of steps) {
    last = checker.checkWith(variable, element, step);
    if (name !== 'map' || step !== steps.at(-1)) checker.requireBoolean(step, last);
  }
  if (name === 'map') return { kind: 'list', element: last };
  return name === 'filter' ? { kind: 'list', element } : BOOL;
}

/** A literal that cannot be converted would otherwise stop its stage in the middle of a run. */
function checkConversion(node: Call, name: string, checker: CheckContext): void {
  const example = CONVERSIONS.get(name);
  if (!example) return;
  try {
    cel().evaluate(checker.text(node));
  } catch {
    checker.fail(
      'expression-type',
      node,
      `${quote(checker.text(node))} cannot be evaluated. Write it like ${name}("${example}").`,
    );
  }
}

function checkPattern(at: ASTNode, pattern: string, checker: CheckContext): void {
  try {
    new RegExp(pattern);
  } catch (error) {
    checker.fail(
      'expression-syntax',
      at,
      `${summarize(error)}. Escape the characters that are meant literally.`,
    );
  }
}
