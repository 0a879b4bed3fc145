import type { ASTNode, BinaryOperator } from '@marcbachmann/cel-js';
import { quote, quoteAll } from '../reporting/wording';
import { resultOf, sample } from './overloads';
import { BOOL, type CheckContext, DYN, fits, join, nameOf, STRING, type Type } from './types';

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
