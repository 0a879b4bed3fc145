// A gate's criteria. Refs are resolved against the pipeline's requirements file now, or a stage's own file, which the
// run reads later.
import { deciderOf, EVIDENCE_KEYS, type EvidenceOf } from '../kinds';
import type { Criterion, Evidence, StageRequirements, Template } from '../plan';
import { DEFAULT_CRITERION } from '../plan-defaults';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { describeUnread, type RequirementsSet } from '../specs/file';
import { expandRefs, namedBy, nearRefs, unknownRef } from '../specs/refs';
import { parseBoolean } from '../values/scalars';
import { child, type Mapping, type Node, type Scalar, scalar, scalars } from '../yaml/tree';
import { judgeOf } from './agents';
import { emitCommand } from './command';
import { type Declaration, type Site, withGroups } from './draft';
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
      baseline: flagOf(node, 'baseline') ?? false,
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
  fallback: Pick<Criterion, 'timeoutMs' | 'recheck'>,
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
  const advisory = flagOf(node, 'advisory') ?? false;
  const recheck = scalar(node, 'recheck')?.text === 'clean' ? 'clean' : flagOf(node, 'recheck');
  return {
    id: criterionId(node, index),
    text: sentence ? emitLiteral(sentence, 'require', report).replace(/\s+/g, ' ').trim() : standIn(),
    evidence,
    timeoutMs: emitTimeout(node, report) ?? fallback.timeoutMs,
    ref: names.length > 0 ? { names } : null,
    advisory,
    failsFirst: flagOf(node, 'fails-first') ?? false,
    recheck: recheck ?? (fallback.recheck && deciderOf(evidence.kind) === 'command' && !advisory),
    onFail: scalar(node, 'on-fail')?.text === 'stop' ? 'stop' : 'retry',
    retry: { ...DEFAULT_CRITERION.retry, ...emitRetry(child(node, 'retry'), report) },
  };
}

function flagOf(holder: Node, key: string): boolean | undefined {
  return parseBoolean(scalar(holder, key)?.text ?? '');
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

export interface RefSource {
  /** Undefined when the files cannot be read yet, or have an error. */
  file: RequirementsSet | undefined;
  /** `late`: the run reads the file. `mayChange`: an earlier stage or hook may write it first. */
  late: boolean;
  mayChange: boolean;
}

/** Undefined for a pipeline that names no file. */
export function pipelineSource(node: Mapping, { file, report }: Site): RefSource | undefined {
  for (const path of scalars(child(node, 'requirements'))) emitLiteral(path, 'requirements', report);
  return child(node, 'requirements') && { file: file.requirements, late: false, mayChange: false };
}

export function stageRequirements(
  stage: Node,
  version: number,
  emit: (path: Scalar) => Template,
): StageRequirements | null {
  const node = child(stage, 'requirements');
  if (!node) return null;
  return node.kind === 'scalar' && version === 1 ? emit(node) : { paths: scalars(node).map(emit) };
}

export function stageSource(
  declaration: Declaration,
  paths: StageRequirements | null,
  site: Site,
  used: boolean,
): RefSource {
  const around = withGroups(declaration);
  const mayChange =
    used || child(site.file.shaped, 'hooks') !== undefined || around.some(({ needs }) => needs.length > 0);
  const file = site.file.peek(paths);
  const at = scalars(child(declaration.node, 'requirements'))[file?.problem?.at ?? 0];
  const unread = describeUnread(file?.files.flatMap(({ unread }) => unread) ?? []).trim();
  if (at && unread && !file?.problem)
    site.report.add('unread-criterion', at, `${unread}${file?.newer ? ' "version: 2" may read more.' : ''}`);
  if (at && file?.problem && !mayChange) {
    const message = `${quote(at.text)} cannot be used, and no stage before this one could write it. ${file.problem.message} It is relative to the workspace.`;
    site.report.add('bad-requirements', at, message);
  }
  return { file: file?.problem ? undefined : file, late: true, mayChange };
}

/** The gate, with each ref to the pipeline's own file written out. */
export function resolveRefs(
  criteria: { node: Mapping; criterion: Criterion }[],
  source: RefSource | undefined,
  report: Report,
): Criterion[] {
  for (const { node } of criteria) {
    for (const name of scalars(child(node, 'ref'))) checkRef(name, source, report);
  }
  const gate = criteria.map(({ criterion }) => criterion);
  return source?.file && !source.late ? expandRefs(gate, source.file.pinned).flat() : gate;
}

function checkRef(name: Scalar, source: RefSource | undefined, report: Report): void {
  const { file, mayChange } = source ?? {};
  if (!source) {
    const message = `There is no requirements file in which to find ${quote(name.text)}. Name one with "requirements", at the top level or on the stage.`;
    report.add('unknown-ref', name, message);
  }
  if (!file || name.text.includes('${{')) return;
  const named = namedBy(name.text, file.pinned);
  for (const { id } of named) file.named.add(id);
  if (named.length > 0) return;
  if (file.newer && namedBy(name.text, file.newer).length > 0) {
    const message = `${quote(file.pinned.file)} has ${quote(name.text)} only in version 2 of the language. Write "version: 2" at the top of this file.`;
    report.add(mayChange ? 'unwritten-ref' : 'unknown-ref', name, message);
    return;
  }
  // Suggestions cost a pass over the file, so they count against the report's limit on comparisons.
  const affordable = report.affords(file.written.length);
  const near = affordable ? nearRefs(name.text, file.pinned) : [];
  const message = affordable
    ? unknownRef(name.text, file.pinned, near)
    : `${quote(file.pinned.file)} has no criterion ${quote(name.text)}.`;
  const [only, other] = near;
  const edits = [{ start: name.start, end: name.end, text: only ?? '' }];
  const fix = only && !other ? { title: `Change to ${quote(only)}`, edits } : undefined;
  if (mayChange)
    report.add(
      'unwritten-ref',
      name,
      `${message} The stage stops unless it is there when the stage starts.`,
      fix,
    );
  else report.add('unknown-ref', name, message, fix);
}
