import type { Criterion, Evidence } from '../plan';
import type { Report } from '../report';
import { parseBoolean } from '../scalars';
import { child, type Mapping, type Node, scalar, scalars } from '../yaml/tree';
import { judgeOf } from './agents';
import { emitCommand } from './command';
import type { Site } from './context';
import { emitTimeout } from './settings';
import { emitCondition, emitLiteral, emitTemplate } from './text';

/** Only a verdict, and not a command, sees the stage's own outputs. */
type SiteFor = (kind: 'result' | 'verdict') => Site;

const APPROVAL: Evidence = { kind: 'approve', message: null };

/** Each kind of evidence, by its key. */
export const EVIDENCE: Record<string, (node: Node, site: SiteFor) => Evidence> = {
  run: (node, site) => ({ kind: 'run', command: emitCommand(node, site('result')) }),
  expect: (node, site) => ({
    kind: 'expect',
    expression: node.kind === 'scalar' ? emitCondition(node, site('verdict')) : { cel: '' },
  }),
  judge: (node, site) => ({ kind: 'judge', agent: judgeOf(node, site('result')) }),
  approve(node, site) {
    if (node.kind !== 'scalar') return APPROVAL;
    const flag = parseBoolean(node.text);
    if (flag === undefined) return { kind: 'approve', message: emitTemplate(node, site('verdict')) };
    const message =
      '"approve" cannot be turned off: a criterion needs evidence. Write true or a message, or remove the criterion.';
    if (!flag) site('verdict').report.add('bad-value', node, message);
    return APPROVAL;
  },
};

export function criterionId(node: Node, index: number): string {
  return scalar(node, 'id')?.text ?? String(index + 1);
}

export function emitCriterion(
  node: Mapping,
  index: number,
  timeoutMs: number | null,
  site: SiteFor,
  report: Report,
): Criterion {
  const [found] = Object.entries(EVIDENCE).flatMap(([key, emit]) => {
    const value = child(node, key);
    return value ? [{ value, evidence: emit(value, site) }] : [];
  });
  const evidence = found?.evidence ?? APPROVAL;
  const sentence = scalar(node, 'require');
  const standIn =
    evidence === APPROVAL
      ? 'A person approves.'
      : scalars(found?.value)
          .map(({ text }) => text)
          .join(' ');
  return {
    id: criterionId(node, index),
    text: sentence ? emitLiteral(sentence, 'require', report).replace(/\s+/g, ' ').trim() : standIn.trim(),
    evidence,
    timeoutMs: emitTimeout(node, report) ?? timeoutMs,
  };
}
