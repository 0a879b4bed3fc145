// Joins Strands' checkpoints to Pawl's. The agent needs `checkpointing: true` and `toolExecutor: 'sequential'`.
import { ExecuteToolStage, InvokeModelStage, Message, ToolResultBlock } from '@strands-agents/sdk';
import { checkpoint, giveUp, restored, signal, step, usage } from 'pawl/stage';

const POSITIONS = { afterModel: 'after-model', afterTools: 'after-tools' };
const MAX_TURNS = 20;

export async function invokeDurably(agent, prompt) {
  agent.addMiddleware(InvokeModelStage, modelStep);
  agent.addMiddleware(ExecuteToolStage, toolStep);

  // A Strands checkpoint is only a position. The conversation is in the snapshot.
  let state = (await restored())?.state;
  if (state) agent.loadSnapshot(state.snapshot);
  for (;;) {
    const turn = state?.at.position === 'afterModel' ? state.turn : (state?.turn ?? 0) + 1;
    if (turn > MAX_TURNS) await giveUp(`The agent was still working after ${MAX_TURNS} turns.`);
    const input = state ? { checkpointResume: { checkpoint: state.at } } : prompt;
    const result = await agent.invoke(input, { cancelSignal: signal, invocationState: { turn, tools: 0 } });
    if (result.stopReason === 'endTurn') return result;
    if (result.stopReason !== 'checkpoint') throw new Error(`It stopped early (${result.stopReason}).`);
    state = { turn, at: result.checkpoint.toJSON(), snapshot: agent.takeSnapshot({ preset: 'session' }) };
    await checkpoint(state, POSITIONS[state.at.position]);
  }
}

/** To go on from afterModel, Strands calls the model again. The step gives it the reply that it had before. */
async function* modelStep(context, next) {
  const { message, stopReason } = await step(`model ${context.invocationState.turn}`, async () => {
    const { result } = await drain(next(context));
    if (result.metadata?.usage) await usage({ tokens: result.metadata.usage.totalTokens });
    return { message: result.message.toJSON(), stopReason: result.stopReason };
  });
  return { result: { message: Message.fromJSON(message), stopReason } };
}

/** Strands has no checkpoint until all the tools of a turn have finished, so each is a step. */
async function* toolStep(context, next) {
  const { invocationState, toolUse } = context;
  invocationState.step = `tool ${invocationState.turn}.${++invocationState.tools}`;
  const use = async () => (await drain(next(context))).result.toJSON();
  return { result: ToolResultBlock.fromJSON(await step(invocationState.step, use, { action: toolUse })) };
}

async function drain(events) {
  for (;;) {
    const { done, value } = await events.next();
    if (done) return value;
  }
}
