import type { ActOf } from '../../core/actions';
import { judgeMessage } from '../../core/render/agent-messages';
import { stageAt } from '../../core/state';
import { listSome } from '../../core/wording';
import { aboutCriterion } from '../progress-events';
import { warnUnseenCost } from './prompt';
import { snapshot } from './snapshot';
import { type ActContext, filesAt } from './world';

/** A judge can read the files themselves, so a longer diff is cut. */
const LONGEST_PATCH = 200_000;
const UNWATCHED =
  'Without file checkpoints a judge gets no diff, a file that it changes goes unnoticed, and a resume asks it again.';

/** Has an agent judge several criteria at once. */
export async function judge(act: ActOf<'judge'>, context: ActContext): Promise<void> {
  const { recorder, world, signal } = context;
  const { stage, job, agent, criteria, from, tree } = act;
  const node = stageAt(recorder.state.progress, stage);
  for (const event of aboutCriterion('check-started', node, criteria[0]?.id)) recorder.tell(event);
  const files = filesAt(world, job.worktree);
  if (!files) recorder.noticeOnce('warning', UNWATCHED);
  const patch = files && from && tree ? await files.patch(from, tree) : null;
  const shown =
    patch && patch.length > LONGEST_PATCH
      ? `${patch.slice(0, LONGEST_PATCH)}\n[The diff is cut here.]`
      : patch;

  const turn = { job, agent, message: judgeMessage(criteria, shown), conversation: null };
  const { findings, cost } = await world.judge(
    turn,
    criteria.map(({ id }) => id),
    signal,
  );
  if (cost !== undefined) recorder.record({ type: 'usage-reported', stage, usage: { cost } });
  if (!findings) return;
  if (cost === undefined) warnUnseenCost(agent.name, context);

  const after = await snapshot(context, stage);
  const changed = files && tree && after ? (await files.changes(tree, after)).map(({ path }) => path) : [];
  const changedFilesError = {
    verdict: 'error',
    message: `The judge changed files, which were put back: ${listSome(changed)}.`,
  } as const;
  for (const [criterion, finding] of findings) {
    recorder.record({
      type: 'verdict-given',
      stage,
      criterion,
      ...(changed.length > 0 ? changedFilesError : finding),
      tree,
      after,
    });
  }
}
