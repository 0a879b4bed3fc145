// Detects expressions that are always true, for the rule `cannot-fail`.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Expression } from '../plan';
import { cel } from './cel';

/** Whether it is plainly true, whatever it reads. */
export function isAlwaysTrue({ cel: source }: Expression): boolean {
  // The commonest case needs no library.
  if (source === 'true') return true;
  const text = ({ start, end }: ASTNode): string => source.slice(start, end);
  const holds = (node: ASTNode): boolean => {
    if (node.op === 'value') return node.args === true;
    if (node.op === '||') return node.args.some(holds);
    if (node.op === '&&') return node.args.every(holds);
    if (node.op === '==' || node.op === '<=' || node.op === '>=') {
      const [left, right] = node.args;
      const isSize = (left.op === 'call' || left.op === 'rcall') && left.args[0] === 'size';
      if (text(left) === text(right) || (isSize && node.op === '>=' && text(right) === '0')) return true;
    }
    return isLiteral(node) && cel().evaluate(text(node)) === true;
  };
  try {
    return holds(cel().parse(source).ast);
  } catch {
    // An expression that cannot be evaluated is not always true.
    return false;
  }
}

/** Whether a node has only values and operators. Calls do not count, since evaluating one could be slow. */
function isLiteral(node: ASTNode): boolean {
  if (node.op === 'value') return true;
  if (node.op === '!_' || node.op === '-_') return isLiteral(node.args);
  const parts: unknown[] = Array.isArray(node.args) ? node.args : [node.args];
  return parts.every(
    (part) => typeof part === 'object' && part !== null && 'op' in part && isLiteral(part as ASTNode),
  );
}
