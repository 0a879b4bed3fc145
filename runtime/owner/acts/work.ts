// Does an attempt's work, and settles whether work that runs once has been done.
import type { ActOf } from '../../core/actions';
import { hasStarted } from '../../core/decide/once-effects';
import type { WorkResult } from '../../core/events';
import { stageAt } from '../../core/state';
import { CallHandler } from './call-handler';
import { changedUnderReader, snapshot } from './snapshot';
import type { ActContext } from './world';

export async function work(act: ActOf<'work'>, context: ActContext): Promise<void> {
  const handler = new CallHandler(act.job, context);
  const result = await context.world.work(act, handler.signal, (call, written) =>
    handler.answer(call, written),
  );
  if (!(await recordInterruption(act.stage, handler, context)) && result)
    await finishWork(act.stage, result, context);
}

/** Records why the desk ended the work, and says whether it did. */
export async function recordInterruption(
  stage: string,
  handler: CallHandler,
  context: ActContext,
): Promise<boolean> {
  const { recorder } = context;
  const interruption = await handler.close();
  if (!interruption) return false;
  if ('result' in interruption) {
    await finishWork(stage, interruption.result, context);
  } else {
    recorder.record({ type: 'work-suspended', stage });
    if (interruption.question) recorder.record({ type: 'request-opened', stage, ...interruption.question });
  }
  return true;
}

export async function probe(act: ActOf<'probe'>, context: ActContext): Promise<void> {
  const { recorder, world, signal } = context;
  const { stage } = act;
  const result = await world.probe(act, signal);
  if (!result) return;
  if (!('found' in result)) {
    recorder.notice('info', `The probe of ${stage} found its effect, so the work does not run.`);
    return finishWork(stage, result, context);
  }
  recorder.record({ type: 'probe-finished', stage, ...result });
  if (
    result.found === 'unknown' &&
    !hasStarted(recorder.state, stageAt(recorder.state.progress, stage).identity)
  ) {
    recorder.notice('warning', `${result.message} Stage ${stage} has never started, so it starts now.`);
  }
}

export function conclude({ stage, outputs }: ActOf<'conclude'>, context: ActContext): Promise<void> {
  return finishWork(stage, { outputs }, context);
}

export async function finishWork(stage: string, result: WorkResult, context: ActContext): Promise<void> {
  const { recorder } = context;
  const tree = await snapshot(context, stage);
  const node = stageAt(recorder.state.progress, stage);
  // Work that is only found to have happened may have ended long ago, and a person has had the files since.
  const message =
    result.failure || !node.attempt?.live ? undefined : await changedUnderReader(context, node, tree);
  recorder.record({
    type: 'work-finished',
    stage,
    ...(message ? { failure: { kind: 'work', message } } : result),
    tree,
  });
}
