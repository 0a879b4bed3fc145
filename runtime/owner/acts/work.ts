// Has a command or an agent do an attempt's work, or a probe look for its effect, and records the result.

import type { ActOf } from '../../core/actions';
import { hasStarted } from '../../core/decide/once-effects';
import type { WorkResult } from '../../core/event-fields';
import { limitReached, presentAgent } from '../../core/limits';
import { attemptOf } from '../../core/stage-queries';
import { stageAt } from '../../core/state';
import type { Done } from '../../runner/runner';
import type { ActContext } from './act-context';
import { targetOf } from './act-context';
import { AgentHandler } from './agent-handler';
import { CallHandler } from './call-handler';
import { noteChangedSources, type SourcesTouched, watchSources } from './changed-sources';
import { bringBackArtifacts, dropEarlierArtifacts } from './effect-artifacts';
import { withFiles } from './effect-files';
import { findTracking } from './file-notes';
import { changedUnderReader, recordHead, snapshot } from './snapshot';
import { takeBackTicks, takeBackUnfinishedTicks } from './ticks';

export async function work(act: ActOf<'work'>, context: ActContext): Promise<void> {
  const { node, runner, start } = targetOf(act, context);
  const touched = watchSources(context.recorder.state, node, runner.files);
  const handler = new CallHandler(act.job, context);
  const done = await runner.work(act, { ...start, signal: handler.signal }, handler.answer);
  if (await recordInterruption(act.stage, handler, context)) return;
  if (done) await finishWork(act.stage, done, context, touched);
  else await takeBackUnfinishedTicks(context, node);
}

/** Records why the handler ended the work, and says whether it did. */
async function recordInterruption(
  stage: string,
  handler: CallHandler,
  context: ActContext,
): Promise<boolean> {
  const { recorder } = context;
  const interruption = await handler.close();
  if (!interruption) return false;
  if ('result' in interruption) {
    await finishWorkAsIs(stage, interruption.result, context);
    return true;
  }
  await takeBackUnfinishedTicks(context, handler.node);
  if (handler.node.attempt?.untold && !interruption.question) {
    recorder.record({ type: 'agent-stopped', stage, tree: await snapshot(context, stage) });
  } else {
    recorder.record({ type: 'work-suspended', stage });
    if (interruption.question) recorder.record({ type: 'request-opened', stage, ...interruption.question });
  }
  return true;
}

export async function probe(act: ActOf<'probe'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage } = act;
  const { node, runner, start } = targetOf(act, context);
  context.world.family?.beforeProbe(node.identity);
  // First, so that the probe can read them and add to them.
  bringBackArtifacts(recorder.state, node);
  const done = await runner.probe(act, start);
  if (!done) return;
  const { result, tree } = done;
  if (!('found' in result)) {
    recorder.notice('info', `The probe of ${stage} found its effect, so the work does not run.`);
    if (act.files) return finishWorkAsIs(stage, await withFiles(runner.files, act.files, result), context);
    return finishWork(stage, { result, tree }, context);
  }
  if (result.found === 'nothing') dropEarlierArtifacts(recorder.state, node);
  recorder.record({ type: 'probe-finished', stage, ...result });
  if (result.found === 'unknown' && !hasStarted(recorder.state, node.identity)) {
    recorder.notice('warning', `${result.message} Stage ${stage} has never started, so it starts now.`);
  }
}

export async function conclude(act: ActOf<'conclude'>, context: ActContext): Promise<void> {
  const { node, runner } = targetOf(act, context);
  bringBackArtifacts(context.recorder.state, node);
  return finishWorkAsIs(
    act.stage,
    await withFiles(runner.files, act.files, { outputs: act.outputs }),
    context,
  );
}

async function finishWorkAsIs(stage: string, result: WorkResult, context: ActContext): Promise<void> {
  const tree = (await targetOf({ stage }, context).runner.files?.snapshot()) ?? null;
  return finishWork(stage, { result, tree }, context);
}

async function finishWork(
  stage: string,
  { result, tree: left }: Done<WorkResult>,
  context: ActContext,
  touched?: SourcesTouched,
): Promise<void> {
  const { recorder } = context;
  const node = stageAt(recorder.state.progress, stage);
  const tree = await takeBackTicks(context, node, left);
  context.world.worktrees.afterWork(node.directory.worktree?.id ?? null);
  const unmerged = result.failure ? undefined : await context.world.worktrees.whyNotMerged(node, tree);
  await noteChangedSources(recorder, node, targetOf({ stage }, context).runner.files, tree, touched);
  await recordHead(context, stage, node.directory);
  const tracking = await findTracking(context, stage, tree);
  const { run, files } = recorder.state.effects.get(node.identity) ?? {};
  if (run && !files && tree && !result.failure)
    recorder.notice(
      'warning',
      `Run ${run} did the effect of ${stage}, and Pawl has no record of any files that it wrote. They are not here.`,
    );
  // Work that is only found to have happened may have ended long ago, and a person has had the files since.
  const message =
    result.failure || !node.attempt?.live ? undefined : await changedUnderReader(context, node, tree);
  const failure = unmerged
    ? ({ kind: 'error', message: unmerged } as const)
    : message && ({ kind: 'work', message } as const);
  const limited = result.failure?.limit ? presentAgent(node) : undefined;
  if (limited && result.failure)
    return recorder.record(limitReached(node, limited.name, result.failure, { now: recorder.now(), tree }));
  // The message came as the agent was finishing, and must not be lost.
  const { untold, live } = attemptOf(node);
  if (untold && live && !failure) return recorder.record({ type: 'agent-stopped', stage, tree });
  if (untold && !live)
    recorder.notice('warning', `The effect of ${stage} has happened, so its agent does not get the message.`);
  recorder.record({
    type: 'work-finished',
    stage,
    ...(failure ? { failure } : result),
    tree,
    ...(tracking && { tracking }),
  });
}

/** Has an agent do an attempt's work. */
export async function prompt(act: ActOf<'prompt'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, turn } = act;
  const { node, runner, start } = targetOf(act, context);
  const touched = watchSources(recorder.state, node, runner.files);
  const handler = new AgentHandler(turn, context);
  const done = await runner.prompt(act, { ...start, signal: handler.signal }, handler.answer, handler);
  if (await recordInterruption(stage, handler, context)) return;
  if (!done || 'lost' in done.result) await takeBackUnfinishedTicks(context, node);
  if (!done) {
    // Nobody was there to decide, so the agent has been ended until somebody has.
    if (attemptOf(node).request) recorder.record({ type: 'work-suspended', stage });
  } else if ('lost' in done.result) {
    const afresh = attemptOf(node).stoppedAgent
      ? 'starts a new one, with the files so far'
      : 'starts its attempt afresh';
    recorder.record({ type: 'conversation-lost', stage });
    recorder.notice('warning', `${done.result.lost} Stage ${stage} ${afresh}.`);
  } else {
    if (!handler.reportedCost) warnUnseenCost(turn.agent.name, context);
    await finishWork(stage, { result: done.result, tree: done.tree }, context, touched);
  }
}

export function warnUnseenCost(agent: string, { recorder }: ActContext): void {
  if (recorder.state.plan.budget.cost === null) return;
  recorder.noticeOnce(
    'warning',
    `The agent ${agent} reported no cost, so "budget.cost" cannot see what it spends.`,
  );
}
