import { EVIDENCE_KEYS, type EvidenceOf } from '../kinds';
import type { Criterion, Evidence } from '../plan';
import { DEFAULT_CRITERION } from '../plan-defaults';
import type { Report } from '../reporting/report';
import { parseBoolean } from '../values/scalars';
import { child, type Mapping, type Node, scalar, scalars } from '../yaml/tree';
import { judgeOf } from './agents';
import { emitCommand } from './command';
import type { Site } from './context';
import { emitRetry, emitTimeout } from './settings';
import { emitCondition, emitLiteral, emitTemplate } from './text';

/** Only the `verdict` site, for `expect` and `approve`, can read the stage's own outputs. */
type SiteFor = (kind: 'result' | 'verdict') => Site;

const APPROVAL: EvidenceOf<'approve'> = { kind: 'approve', message: null };

/** Each kind of evidence, by its key. */
const EVIDENCE: { [K in Evidence['kind']]: (node: Node, site: SiteFor) => EvidenceOf<K> } = {
  run: (node, site) => ({ kind: 'run', command: emitCommand(node, site('result')) }),
  tests(node, site) {
    const [command, at] = [child(node, 'run'), site('result')];
    const [report, match] = [scalar(node, 'report'), scalar(node, 'match')];
    return {
      kind: 'tests',
      command: command ? emitCommand(command, at) : { script: '' },
      report: report ? emitTemplate(report, at) : null,
      match: match ? emitTemplate(match, at) : null,
    };
  },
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
  const [found] = EVIDENCE_KEYS.flatMap((key) => {
    const value = child(node, key);
    return value ? [{ value, evidence: EVIDENCE[key](value, site) }] : [];
  });
  const evidence = found?.evidence ?? APPROVAL;
  const sentence = scalar(node, 'require');
  const names = scalars(child(node, 'ref')).map((name) => emitLiteral(name, 'ref', report));
  const standIn = (): string =>
    names.length > 0 ? describeRefs(names) : describeEvidence(evidence, found?.value);
  const flag = (key: string): boolean => parseBoolean(scalar(node, key)?.text ?? '') ?? false;
  return {
    id: criterionId(node, index),
    text: sentence ? emitLiteral(sentence, 'require', report).replace(/\s+/g, ' ').trim() : standIn(),
    evidence,
    timeoutMs: emitTimeout(node, report) ?? timeoutMs,
    ref: names.length > 0 ? { names } : null,
    advisory: flag('advisory'),
    failsFirst: flag('fails-first'),
    onFail: scalar(node, 'on-fail')?.text === 'stop' ? 'stop' : 'retry',
    retry: { ...DEFAULT_CRITERION.retry, ...emitRetry(child(node, 'retry'), report) },
  };
}

function describeRefs(names: string[]): string {
  return names.includes('all')
    ? 'All requirements'
    : `Requirement${names.length > 1 ? 's' : ''} ${names.join(', ')}`;
}

function describeEvidence(evidence: Evidence, written: Node | undefined): string {
  if (evidence === APPROVAL) return 'A person approves.';
  const match = scalar(written, 'match');
  if (match) return `The tests that match "${match.text}" pass.`;
  return scalars(child(written, 'run') ?? written)
    .map(({ text }) => text)
    .join(' ')
    .trim();
}
