import type { ASTNode, BinaryOperator } from '@marcbachmann/cel-js';
import { quote, quoteAll } from '../reporting/wording';
import type { Walk } from './context';
import { resultOf, sample } from './overloads';
import { BOOL, DYN, fits, join, nameOf, STRING, type Type } from './types';

type Operation = Extract<ASTNode, { op: BinaryOperator | '!_' | '-_' | '&&' | '||' | '?:' }>;

export function checkOperator(node: Operation, walk: Walk): Type {
  switch (node.op) {
    case '!_':
      walk.requireBoolean(node.args, walk.check(node.args));
      return BOOL;
    case '&&':
    case '||':
      for (const side of node.args) walk.requireBoolean(side, walk.check(side));
      return BOOL;
    case '-_': {
      const type = walk.check(node.args);
      if (fits(type, { kind: 'int' })) return type.kind === 'double' ? { kind: 'double' } : type;
      return walk.fail('expression-type', node, `"-" takes a number, not ${nameOf(type)}.`);
    }
    case '?:': {
      const [condition, yes, no] = node.args;
      walk.requireBoolean(condition, walk.check(condition));
      const [first, second] = [walk.check(yes), walk.check(no)];
      if (fits(first, second)) return join([first, second]);
      const message = `One branch is ${nameOf(first)} and the other is ${nameOf(second)}. Give both the same type.`;
      return walk.fail('expression-type', { start: yes.start, end: no.end }, message);
    }
    default:
      return checkBinary(node, walk);
  }
}

function checkBinary(node: Extract<ASTNode, { op: BinaryOperator }>, walk: Walk): Type {
  const [leftNode, rightNode] = node.args;
  const [left, right] = [walk.check(leftNode), walk.check(rightNode)];
  if (node.op === '==' || node.op === '!=') {
    checkOption(leftNode, left, rightNode, walk);
    checkOption(rightNode, right, leftNode, walk);
    if (fits(left, right)) return BOOL;
  } else if (node.op === 'in' && right.kind === 'list') {
    if (rightNode.op === 'list') for (const item of rightNode.args) checkOption(leftNode, left, item, walk);
    else checkOption(rightNode, right.element, leftNode, walk, 'An item of ');
    if (fits(left, right.element)) return BOOL;
  } else if (node.op === 'in' && right.kind === 'members') {
    if (leftNode.op === 'value' && typeof leftNode.args === 'string')
      walk.member(right, leftNode.args, leftNode);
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
  if (quoted) advice = `Write ${walk.text(quoted).slice(1, -1)} without quotes.`;
  else if (node.op === 'in' && right.kind === 'string') advice = 'To search text, write text.contains(…).';
  return walk.fail(
    'expression-type',
    node,
    `"${node.op}" cannot take ${nameOf(left)} and ${other}. ${advice}`,
    quoted && unquoted(node, quoted, quoted === leftNode ? right : left, walk),
  );
}

/** The operation with a literal out of its quotes, if that makes it what the other side is. */
function unquoted(node: ASTNode, literal: ASTNode, other: Type, walk: Walk): string | undefined {
  const bare = walk.text(literal).slice(1, -1);
  const type = resultOf(bare);
  if (!type || !fits(type, other) || literal.start < node.start || literal.end > node.end) return undefined;
  return (
    walk.text({ start: node.start, end: literal.start }) +
    bare +
    walk.text({ start: literal.end, end: node.end })
  );
}

/** A comparison with a value that can never occur would skip a stage in silence. */
function checkOption(subject: ASTNode, type: Type, other: ASTNode, walk: Walk, lead = ''): void {
  const options = 'options' in type ? type.options : undefined;
  if (!options || other.op !== 'value') return;
  const value = typeof other.args === 'bigint' ? Number(other.args) : other.args;
  if (typeof value !== 'string' && typeof value !== 'number') return;
  if (typeof value !== typeof options[0] || options.includes(value)) return;
  const message = `${lead}${quote(walk.text(subject))} is never ${quote(value)}. It is ${quoteAll(options, 'or')}.`;
  const { meant } = typeof value === 'string' ? walk.listener.suggest(value, () => options.map(String)) : {};
  const single = walk.text(other).startsWith("'") && /^[\w -]+$/.test(meant ?? '');
  walk.fail('expression-type', other, message, meant && (single ? `'${meant}'` : JSON.stringify(meant)));
}
