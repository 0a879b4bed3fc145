import type { ActOf } from '../../core/actions';
import { attemptOf } from '../../core/stage-state';
import { AgentHandler } from './agent-handler';
import { finishWork, recordInterruption } from './work';
import type { ActContext } from './world';
import { targetOf } from './world';

/** Has an agent do an attempt's work. */
export async function prompt(act: ActOf<'prompt'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, turn } = act;
  const { node, runner, start } = targetOf(act, context);
  const handler = new AgentHandler(turn.job, context);
  const done = await runner.prompt(act, { ...start, signal: handler.signal }, handler.answer, handler);
  if (await recordInterruption(stage, handler, context)) return;
  if (!done) {
    // Nobody was there to decide, so the agent has been ended until somebody has.
    if (attemptOf(node).request) recorder.record({ type: 'work-suspended', stage });
  } else if ('lost' in done.result) {
    recorder.record({ type: 'conversation-lost', stage });
    recorder.notice('warning', `${done.result.lost} Stage ${stage} starts its attempt afresh.`);
  } else {
    if (!handler.reportedCost) warnUnseenCost(turn.agent.name, context);
    await finishWork(stage, { result: done.result, tree: done.tree }, context);
  }
}

export function warnUnseenCost(agent: string, { recorder }: ActContext): void {
  if (recorder.state.plan.budget.cost === null) return;
  recorder.noticeOnce(
    'warning',
    `The agent ${agent} reported no cost, so "budget.cost" cannot see what it spends.`,
  );
}
