import type { ActOf } from '../../core/actions';
import { attemptOf, stageAt } from '../../core/state';
import { AgentHandler } from './agent-handler';
import { finishWork, recordInterruption } from './work';
import type { ActContext } from './world';

/** Has an agent do an attempt's work. */
export async function prompt(act: ActOf<'prompt'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const { stage, turn } = act;
  const handler = new AgentHandler(turn.job, context);
  const result = await world.prompt(
    act,
    handler.signal,
    (call, written) => handler.answer(call, written),
    handler,
  );
  if (await recordInterruption(stage, handler, context)) return;

  if (result && 'lost' in result) {
    recorder.record({ type: 'conversation-lost', stage });
    recorder.notice('warning', `${result.lost} Stage ${stage} starts its attempt afresh.`);
  } else if (result) {
    if (!handler.reportedCost) warnUnseenCost(turn.agent.name, context);
    await finishWork(stage, result, context);
  } else if (attemptOf(stageAt(recorder.state.progress, stage)).request) {
    // Nobody was there to decide, so the agent has been ended until somebody has.
    recorder.record({ type: 'work-suspended', stage });
  }
}

export function warnUnseenCost(agent: string, { recorder }: ActContext): void {
  if (recorder.state.plan.budget.cost === null) return;
  recorder.noticeOnce(
    'warning',
    `The agent ${agent} reported no cost, so "budget.cost" cannot see what it spends.`,
  );
}
