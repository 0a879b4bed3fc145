// One process's time as a run's owner, from its first act to the run's rest.
import type { World } from './acts/world';
import { announceResumed } from './announce';
import type { Claim } from './claim';
import { serve } from './control/serve';
import { storeError } from './errors';
import { checkCommand } from './evidence/run';
import type { Site } from './executors/command';
import { runProcess } from './executors/process';
import { answerMessage, type Message } from './messages';
import { Owner } from './owner';
import { baseEnvironment } from './processes/environment';
import { openLauncher } from './processes/launcher';
import { sleep } from './processes/sleep';
import type { Observer } from './progress';
import { summarize } from './reading/summarize';
import type { Recorder } from './recorder';
import type { RunSummary } from './summary';

export interface RunOptions {
  observer?: Observer;
  /** Aborting it cancels the run. */
  signal?: AbortSignal;
}

export async function drive(
  recorder: Recorder,
  claim: Claim,
  { signal, resumed, notices = [] }: RunOptions & { resumed: boolean; notices?: string[] },
): Promise<RunSummary> {
  const { state } = recorder;
  const launcher = openLauncher({ dir: state.dir, hold: claim.hold });
  const site: Site = {
    launcher,
    workspace: claim.workspace,
    environment: baseEnvironment(state.dir),
    observer: (event) => recorder.tell(event),
  };
  const world: World = {
    files: claim.files,
    work: (act, stop) => runProcess(site, act, stop),
    check: (act, stop) => checkCommand(site, act, stop),
    sleep,
  };
  const owner = new Owner(recorder, world);
  const cancel = (): void => owner.cancel();
  let stopServing: (() => Promise<void>) | undefined;
  try {
    stopServing = serve<Message>(state.dir, (message) => answerMessage(owner, message));
    recorder.tellFirst({ type: 'run-started', run: summarize(state, 'running'), resumed });
    for (const notice of notices) recorder.notice('info', notice);
    for (const event of announceResumed(state)) recorder.tell(event);
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    await owner.drive();
    return summarize(state, 'running');
  } catch (error) {
    throw storeError(error, state.dir);
  } finally {
    signal?.removeEventListener('abort', cancel);
    await stopServing?.();
    launcher.close();
  }
}
