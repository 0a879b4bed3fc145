import type { ASTNode } from '@marcbachmann/cel-js';
import type { Draft } from '../emit/draft';
import { cel } from '../expressions/cel';
import type { Expression } from '../plan';
import { quote } from '../reporting/wording';
import { analyseCommand } from '../shell/analyse';
import { commandsOf } from '../shell/commands';
import { scalar } from '../yaml/tree';

/** Warns of checks that always pass. `tests` is exempt, since its report decides and not its exit code. */
export function cannotFail(draft: Draft): void {
  const { report } = draft;
  for (const written of commandsOf(draft)) {
    const facts = written.role === 'check' ? analyseCommand(written, report.source) : undefined;
    const found = facts?.success;
    // Lines that were joined are the cause, and have their own fix.
    if (!facts || !found || report.has('joined-lines', written.node)) continue;
    const message = found.hides
      ? 'This hides any failure before it, so the check passes whatever the work did. Remove it. For a check that must not block, write "advisory: true".'
      : 'This check exits 0 whatever the work did, so it proves nothing. Run a command that fails when the criterion does not hold.';
    report.add('cannot-fail', facts.place(found), message);
  }
  if (report.failed) return;
  for (const { node, criterion } of draft.stages.flatMap(({ criteria }) => criteria)) {
    const [written, { evidence }] = [scalar(node, 'expect'), criterion];
    if (!written || evidence.kind !== 'expect' || !isAlwaysTrue(evidence.expression)) continue;
    const message = `${quote(written.text.trim())} is always true, so it proves nothing. Test something that the work gives, such as outputs.NAME.`;
    report.add('cannot-fail', written, message);
  }
}

/** Whether it is plainly true, whatever it reads. */
function isAlwaysTrue({ cel: source }: Expression): boolean {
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
