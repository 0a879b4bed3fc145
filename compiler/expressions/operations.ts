// Checks the operators and calls in an expression.
import type { ASTNode, BinaryOperator } from '@marcbachmann/cel-js';
import { listed, quote, quoteAll } from '../reporting/wording';
import { cel, summarize } from './cel';
import { resultOf, sample, signatures } from './overloads';
import { BOOL, type CheckContext, DYN, fits, join, nameOf, STRING, type Type } from './types';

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

type Operation = Extract<ASTNode, { op: BinaryOperator | '!_' | '-_' | '&&' | '||' | '?:' }>;

export function checkOperator(node: Operation, checker: CheckContext): Type {
  switch (node.op) {
    case '!_':
      checker.requireBoolean(node.args, checker.check(node.args));
      return BOOL;
    case '&&':
    case '||':
      for (const side of node.args) checker.requireBoolean(side, checker.check(side));
      return BOOL;
    case '-_': {
      const type = checker.check(node.args);
      if (fits(type, { kind: 'int' })) return type.kind === 'double' ? { kind: 'double' } : type;
      return checker.fail('expression-type', node, `"-" takes a number, not ${nameOf(type)}.`);
    }
    case '?:': {
      const [condition, yes, no] = node.args;
      checker.requireBoolean(condition, checker.check(condition));
      const [first, second] = [checker.check(yes), checker.check(no)];
      if (fits(first, second)) return join([first, second]);
      const message = `One branch is ${nameOf(first)} and the other is ${nameOf(second)}. Give both the same type.`;
      return checker.fail('expression-type', { start: yes.start, end: no.end }, message);
    }
    default:
      return checkBinary(node, checker);
  }
}

function checkBinary(node: Extract<ASTNode, { op: BinaryOperator }>, checker: CheckContext): Type {
  const [leftNode, rightNode] = node.args;
  const [left, right] = [checker.check(leftNode), checker.check(rightNode)];
  if (node.op === '==' || node.op === '!=') {
    checkOption(leftNode, left, rightNode, checker);
    checkOption(rightNode, right, leftNode, checker);
    if (fits(left, right)) return BOOL;
  } else if (node.op === 'in' && right.kind === 'list') {
    if (rightNode.op === 'list')
      for (const item of rightNode.args) checkOption(leftNode, left, item, checker);
    else checkOption(rightNode, right.element, leftNode, checker, 'An item of ');
    if (fits(left, right.element)) return BOOL;
  } else if (node.op === 'in' && right.kind === 'members') {
    if (leftNode.op === 'value' && typeof leftNode.args === 'string')
      checker.member(right, leftNode.args, leftNode);
    if (fits(left, STRING)) return BOOL;
  } else if (node.op === '+' && left.kind === 'list' && right.kind === 'list' && fits(left, right)) {
    return join([left, right]);
  } else {
    const result = resultOf(`${sample(left)} ${node.op} ${sample(right)}`);
    const unknown = left.kind === 'dyn' || right.kind === 'dyn';
    if (result) return unknown && result.kind !== 'bool' ? DYN : result;
  }
  const other =
    node.op === 'in' && right.kind === 'list' ? `a list that holds ${nameOf(right.element)}` : nameOf(right);
  const quoted = node.args.find(
    (side) =>
      side.op === 'value' && typeof side.args === 'string' && /^(?:-?[\d.]+|true|false)$/.test(side.args),
  );
  let advice = 'Convert one side with string(…) or double(…), or declare another type.';
  if (quoted) advice = `Write ${checker.text(quoted).slice(1, -1)} without quotes.`;
  else if (node.op === 'in' && right.kind === 'string') advice = 'To search text, write text.contains(…).';
  return checker.fail(
    'expression-type',
    node,
    `"${node.op}" cannot take ${nameOf(left)} and ${other}. ${advice}`,
    quoted && unquoted(node, quoted, quoted === leftNode ? right : left, checker),
  );
}

/** The operation with a literal's quotes removed, if that gives it the other side's type. */
function unquoted(node: ASTNode, literal: ASTNode, other: Type, checker: CheckContext): string | undefined {
  const bare = checker.text(literal).slice(1, -1);
  const type = resultOf(bare);
  if (!type || !fits(type, other) || literal.start < node.start || literal.end > node.end) return undefined;
  return (
    checker.text({ start: node.start, end: literal.start }) +
    bare +
    checker.text({ start: literal.end, end: node.end })
  );
}

/** Refuses a comparison with a value outside an enum, which would skip a stage in silence. */
function checkOption(subject: ASTNode, type: Type, other: ASTNode, checker: CheckContext, lead = ''): void {
  const options = 'options' in type ? type.options : undefined;
  if (!options || other.op !== 'value') return;
  const value = typeof other.args === 'bigint' ? Number(other.args) : other.args;
  if (typeof value !== 'string' && typeof value !== 'number') return;
  if (typeof value !== typeof options[0] || options.includes(value)) return;
  const message = `${lead}${quote(checker.text(subject))} is never ${quote(value)}. It is ${quoteAll(options, 'or')}.`;
  const { meant } =
    typeof value === 'string' ? checker.listener.suggest(value, () => options.map(String)) : {};
  const single = checker.text(other).startsWith("'") && /^[\w -]+$/.test(meant ?? '');
  checker.fail('expression-type', other, message, meant && (single ? `'${meant}'` : JSON.stringify(meant)));
}
