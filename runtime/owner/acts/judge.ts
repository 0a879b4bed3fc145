import type { ActOf } from '../../core/actions';
import { aboutCriterion } from '../progress-events';
import { warnUnseenCost } from './prompt';
import { recordHead } from './snapshot';
import { type ActContext, targetOf } from './world';

const UNWATCHED =
  'Without file checkpoints a judge gets no diff, a file that it changes goes unnoticed, and a resume asks it again.';

/** Has an agent judge several criteria at once. */
export async function judge(act: ActOf<'judge'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, agent, criteria } = act;
  const { node, runner, start } = targetOf(act, context);
  for (const event of aboutCriterion('check-started', node, criteria[0]?.id)) recorder.tell(event);
  if (!runner.files) recorder.noticeOnce('warning', UNWATCHED);
  const { result, tree: after } = await runner.judge(act, start);
  if (result.cost !== undefined)
    recorder.record({ type: 'usage-reported', stage, usage: { cost: result.cost } });
  if (!result.findings) return;
  if (result.cost === undefined) warnUnseenCost(agent.name, context);
  await recordHead(context, stage, node.directory);
  for (const [criterion, finding] of result.findings)
    recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree: start.tree, after });
}
