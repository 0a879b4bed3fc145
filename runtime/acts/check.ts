import { aboutCriterion } from '../announce';
import type { ActOf } from '../core/actions';
import { stageAt } from '../core/state';
import { some } from '../core/wording';
import { changedUnderReader, snapshot } from './snapshot';
import { type ActContext, filesAt } from './world';

/** Gathers one criterion's evidence. */
export async function check(act: ActOf<'check'>, context: ActContext): Promise<void> {
  const { recorder, world, signal } = context;
  const { stage, criterion, tree } = act;
  const node = stageAt(recorder.state.progress, stage);
  for (const event of aboutCriterion('check-started', node, criterion)) recorder.tell(event);
  const found = await world.check(act, signal);
  if (!found) return;
  const after = await snapshot(context, stage);
  const message = found.verdict === 'passed' ? await changedUnderReader(context, node, after) : undefined;
  const finding = message ? ({ verdict: 'failed', message } as const) : found;
  const changes =
    tree && after && tree !== after
      ? await filesAt(world, act.job.worktree)?.changes(tree, after)
      : undefined;
  recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree, after });

  const changed = changes?.filter(({ kind }) => kind !== 'added').map(({ path }) => path) ?? [];
  if (changed.length === 0 || message) return;
  recorder.notice(
    'warning',
    `The check of criterion ${criterion} in ${stage} changed ${some(changed, 5)}, so the gate did not judge the files that it leaves.`,
  );
}
