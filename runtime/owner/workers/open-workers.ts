// Whether a run's stages with `runs-on` go to workers, or run on this machine.

import { walkStages } from '../../../compiler/stage-walk';
import { isCutShort } from '../../core/decide/resume';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import type { Worktrees } from '../../runner/runner';
import { isTemporalSet, queuedStages, stagesOnWorkers } from '../../runner/temporal/settings';
import type { Recorder } from '../recorder';
import type { LockedWorkspace } from '../workspace-lock';
import type { WorkerWorktrees } from './worker-worktrees';

export async function openWorkers(
  recorder: Recorder,
  { files: store, repository }: LockedWorkspace,
  local: Worktrees,
): Promise<WorkerWorktrees | undefined> {
  const [queued] = queuedStages(recorder.state.plan.stages);
  if (!queued || !store) return undefined;
  if (!isTemporalSet()) {
    recorder.notice('info', 'Stages with "runs-on" run on this machine, since TEMPORAL_ADDRESS is not set.');
    leaveWorkers(recorder);
    return undefined;
  }
  const remote = recorder.share?.remote;
  if (!remote) throw problem('workers-need-remote', { stage: queued.path });
  const { WorkerWorktrees } = await import('./worker-worktrees');
  return WorkerWorktrees.open(recorder, { local, remote, store, inRepository: repository !== undefined });
}

/** For a run that an earlier owner had on workers. */
function leaveWorkers(recorder: Recorder): void {
  const { state } = recorder;
  const lost = [...state.progress.running].flatMap((node) => {
    const session = node.directory.worktree?.worker?.session;
    return session
      ? ({ type: 'worker-lost', stage: node.path, session, restart: isCutShort(state, node) } as const)
      : [];
  });
  for (const event of lost) recorder.record(event);
}

/** Those of the secrets that a command on this machine needs. Each worker reads its own. */
export function neededHere({ plan }: State, secrets: string[]): string[] {
  const elsewhere = stagesOnWorkers(plan.stages);
  if (elsewhere.size === 0) return secrets;
  const here = [...walkStages(plan.stages)].flatMap(({ stage }) =>
    elsewhere.has(stage) ? [] : stage.secrets,
  );
  return secrets.filter((name) => plan.secrets.includes(name) || here.includes(name));
}
