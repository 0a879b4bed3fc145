import type { ASTNode } from '@marcbachmann/cel-js';
import { listed, quote } from '../reporting/wording';
import { cel, summarize } from './cel';
import type { Walk } from './context';
import { resultOf, sample, signatures } from './overloads';
import { BOOL, DYN, fits, nameOf, STRING, type Type } from './types';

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

export function checkCall(node: Call, walk: Walk): Type {
  const [name, receiver, args] = node.op === 'call' ? [node.args[0], undefined, node.args[1]] : node.args;
  const [first, ...rest] = args;
  if (name === 'has' && first?.op === '.' && args.length === 1 && !receiver) {
    walk.selections.set(first, node);
    walk.check(first);
    return BOOL;
  }
  if (receiver && first?.op === 'id' && rest.length > 0) {
    if (LOOPS.includes(name)) return checkLoop(name, receiver, first.args, rest, walk);
    const [value, body] = rest;
    if (name === 'bind' && walk.text(receiver) === 'cel' && value && body) {
      return walk.checkWith(first.args, walk.check(value), body);
    }
  }

  const receiverType = receiver && walk.check(receiver);
  // A misspelt loop is one mistake, so the name that it would bind is not another.
  const bound =
    receiver && first?.op === 'id' && rest.length > 0 && !signatures().has(name) ? first.args : undefined;
  const types = args.map((arg) => (bound ? walk.checkWith(bound, DYN, arg) : walk.check(arg)));
  if (name === 'matches' && first?.op === 'value' && typeof first.args === 'string')
    checkPattern(first, first.args, walk);
  if (name === 'sum' && receiverType?.kind === 'list' && !fits(receiverType.element, { kind: 'double' }))
    return walk.fail(
      'expression-type',
      node,
      `"sum" adds numbers, but this list holds ${nameOf(receiverType.element)}. Pick the numbers with map(…).`,
    );
  const result = resultOf(
    `${receiverType ? `${sample(receiverType)}.` : ''}${name}(${types.map(sample).join(', ')})`,
  );
  if (result && !receiver && first?.op === 'value') checkConversion(node, name, walk);
  if (result) return result;

  const functions = signatures();
  const ways = functions.get(name);
  if (!ways) {
    const start = receiver ? walk.source.indexOf(name, receiver.end) : node.start;
    const { advice = 'Expressions have the functions of CEL, such as size and contains.', meant } =
      walk.listener.suggest(name, () => new Set([...functions.keys(), ...LOOPS, 'has']));
    return walk.fail(
      'expression-name',
      { start, end: start + name.length },
      `There is no function ${quote(name)}. ${advice}`,
      meant === name ? undefined : meant,
    );
  }
  const given = `${receiverType ? `on ${nameOf(receiverType)} ` : ''}with ${listed(types.map(nameOf), 'and') || 'nothing'}`;
  return walk.fail(
    'expression-type',
    node,
    `${quote(name)} cannot be called ${given}. Call it as ${listed(ways, 'or')}.`,
  );
}

function checkLoop(name: string, receiver: ASTNode, variable: string, steps: ASTNode[], walk: Walk): Type {
  const range = walk.check(receiver);
  let element = DYN;
  if (range.kind === 'list') element = range.element;
  else if (range.kind === 'members') element = STRING;
  else if (range.kind !== 'map' && range.kind !== 'dyn') {
    walk.fail(
      'expression-type',
      receiver,
      `${quote(name)} goes through a list or an object, but this is ${nameOf(range)}.`,
    );
  }
  let last = DYN;
  for (const step of steps) {
    last = walk.checkWith(variable, element, step);
    if (name !== 'map' || step !== steps.at(-1)) walk.requireBoolean(step, last);
  }
  if (name === 'map') return { kind: 'list', element: last };
  return name === 'filter' ? { kind: 'list', element } : BOOL;
}

/** A literal that cannot be converted would otherwise stop its stage in the middle of a run. */
function checkConversion(node: Call, name: string, walk: Walk): void {
  const example = CONVERSIONS.get(name);
  if (!example) return;
  try {
    cel().evaluate(walk.text(node));
  } catch {
    walk.fail(
      'expression-type',
      node,
      `${quote(walk.text(node))} cannot be evaluated. Write it like ${name}("${example}").`,
    );
  }
}

function checkPattern(at: ASTNode, pattern: string, walk: Walk): void {
  try {
    new RegExp(pattern);
  } catch (error) {
    walk.fail(
      'expression-syntax',
      at,
      `${summarize(error)}. Escape the characters that are meant literally.`,
    );
  }
}
