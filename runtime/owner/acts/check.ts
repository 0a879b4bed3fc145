// Has a command or a judge check criteria, and records their verdicts.

import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import type { Finding, Tree } from '../../core/event-fields';
import { limitReached } from '../../core/limits';
import { attemptOf } from '../../core/stage-queries';
import { isToolCache } from '../../git/plumbing/paths';
import type { Checked, Judgement } from '../../runner/runner';
import { aboutCriterion } from '../progress-events';
import { type ActContext, targetOf } from './act-context';
import { changedUnderReader, recordHead } from './snapshot';
import { withFilesOf } from './swap';
import { recordUsage } from './usage';
import { warnUnseenCost } from './work';

const PROVES_NOTHING = 'It passes before the work, so it proves nothing. Make it test what the work adds.';

/** Gathers the evidence of the criteria that share one command. */
export async function check(act: ActOf<'check'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, criteria, first } = act;
  const { node, runner, start } = targetOf(act, context);
  const { tree } = start;
  for (const event of aboutCriterion('check-started', node, criteria[0]?.id)) recorder.tell(event);
  const done = await runner.check(act, start);
  if (!done) return;
  const { result: checked, tree: after } = done;
  await recordHead(context, stage, node.directory);
  const changedFilesError = await changedUnderReader(context, node, after);
  const changes = tree && after && tree !== after ? await runner.files?.changes(tree, after) : undefined;

  const findings = first ? beforeWork(checked, changedFilesError) : afterWork(checked, changedFilesError);
  for (const [criterion, finding] of findings)
    recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree, after });
  const ids = criteria.map(({ id }) => id);
  if (first && findings.length === 0) recorder.record({ type: 'failed-first', stage, criteria: ids, after });
  // Before the work, a check that stops the stage is made again.
  if (act.listAs !== null && (!first || findings.length === 0)) {
    const listed = { criterion: ids[0] ?? '', key: act.listAs, tree, after, tests: checked.tests ?? null };
    recorder.record({ type: 'tests-listed', stage, ...listed, ...(first && { first }) });
  }

  const changed =
    changes?.filter(({ kind, path }) => kind !== 'added' && !isToolCache(path)).map(({ path }) => path) ?? [];
  if (changed.length === 0 || changedFilesError || first) return;
  recorder.notice(
    'warning',
    `The check of criterion ${listSome(ids, 5)} in ${stage} changed ${listSome(changed, 5)}, so the gate did not judge the files that it leaves.`,
  );
}

function afterWork({ findings }: Checked, changedFilesError: string | undefined): Checked['findings'] {
  return findings.map(([id, finding]) => [
    id,
    changedFilesError && finding.verdict === 'passed'
      ? { verdict: 'failed', message: changedFilesError }
      : finding,
  ]);
}

/** Before the work, only a true failure will do. */
function beforeWork(
  { findings, didNotRun, missing }: Checked,
  changedFilesError: string | undefined,
): Checked['findings'] {
  return findings.flatMap(([id, finding]): [string, Omit<Finding, 'tree'>][] => {
    if (changedFilesError) return [[id, { verdict: 'error', message: changedFilesError }]];
    if ((didNotRun && !missing) || finding.verdict === 'error')
      return [[id, { ...finding, verdict: 'error' }]];
    return finding.verdict === 'passed'
      ? [[id, { ...finding, verdict: 'failed', message: PROVES_NOTHING }]]
      : [];
  });
}

const UNWATCHED =
  'Without file checkpoints a judge gets no diff, a file that it changes goes unnoticed, and a resume asks it again.';

/** Has an agent judge several criteria at once. */
export async function judge(act: ActOf<'judge'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, criteria } = act;
  const { node, start } = targetOf(act, context);
  for (const event of aboutCriterion('check-started', node, criteria[0]?.id)) recorder.tell(event);
  const { findings, after } = await askJudge(act, context);
  for (const [criterion, finding] of findings ?? [])
    recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree: start.tree, after });
}

/** An agent obeys the instruction files in its folder, so a judge gets the accepted ones. */
export async function askJudge(
  act: ActOf<'judge'>,
  context: ActContext,
): Promise<{ findings: Judgement['findings']; after: Tree }> {
  const { recorder } = context;
  const { stage, agent } = act;
  const { node, runner, start } = targetOf(act, context);
  if (!runner.files) recorder.noticeOnce('warning', UNWATCHED);
  const { comparison } = attemptOf(node).guard;
  const tree = comparison?.forJudge !== comparison?.tree ? comparison?.forJudge : undefined;
  const { result, tree: left } = tree
    ? await withFilesOf(tree, node, context, () => runner.judge(act, { ...start, tree }))
    : await runner.judge(act, start);
  const { cost, tokens, report } = result;
  recordUsage(recorder, { stage, usage: { cost, tokens }, report });
  if (result.findings && result.cost === undefined) warnUnseenCost(agent.name, context);
  if (result.findings) await recordHead(context, stage, node.directory);
  const after = tree ? start.tree : left;
  const message = result.findings?.[0]?.[1].message;
  if (!result.limit || !message || after !== start.tree) return { findings: result.findings, after };
  const failure = { message, limit: result.limit };
  recorder.record(limitReached(node, agent.name, failure, { now: recorder.now(), tree: null }));
  return { findings: undefined, after };
}
