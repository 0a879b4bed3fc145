import type { Moment, State } from '../../core/state';
import { isTempFile } from '../../git/plumbing/paths';
import { inPasses, restoreAndTell } from '../../owner/acts/restore';
import type { OpenDirectory } from '../../owner/files/edits';
import type { Recorder } from '../../owner/recorder';
import type { Stop } from '../../runner/processes/heartbeat';

/** The latest moments, which came after a time. */
export function momentsAfter({ tip }: State, time: number): Moment[] {
  const moments: Moment[] = [];
  for (let moment: Moment | null = tip; moment && moment.event.time > time; moment = moment.parent)
    moments.push(moment);
  return moments;
}

/** The files as they would be if `putBack` had not been cut short. It was not, if the run has been active since. */
export async function withPutBackDone(
  state: State,
  { files, stage }: OpenDirectory,
  now: string,
  stop: Stop,
): Promise<string> {
  for (const { event } of momentsAfter(state, Math.max(state.ownedSince, stop.time))) {
    if (event.type === 'run-rewound' || (event.type === 'edits-found' && event.stage === stage)) break;
    if (event.type !== 'restore-started' || !event.target || event.stage !== stage) continue;
    const left = (await files.changes(now, event.target)).filter(({ path, kind }) => {
      // A draft that it left must not pass for a person's file.
      if (isTempFile(path)) return true;
      const { changedAt, empty } = files.stat(path);
      return event.paths.includes(path) && (kind === 'added' || empty || changedAt <= event.time);
    });
    const paths = new Set(left.map(({ path }) => path));
    return files.withPathsFrom(now, event.target, (path) => paths.has(path));
  }
  return now;
}

/** A restore that changes no stage's state: it only makes the files what the journal already says. */
export async function putBack(
  recorder: Recorder,
  { files, stage }: OpenDirectory,
  now: string,
  target: string,
  damaged: boolean,
): Promise<void> {
  if (now === target) return;
  if (damaged)
    recorder.notice(
      'warning',
      'Some files had lost what was written to them, as a power cut can cause. They are put back from the last checkpoint.',
    );
  const first = { files, target, ...(await files.prepareRestore(now, target)) };
  await inPasses(first, async (plan) => {
    const paths = plan.changes.map(({ path }) => path);
    const { rescue } = plan;
    recorder.record({ type: 'restore-started', stage, cause: 'resume', rescue, paths, target: plan.target });
    const { id: run, checkpoints } = recorder.state;
    const checkpoint = checkpoints.at(-1)?.id ?? '';
    recorder.flush();
    // A pass that leaves some files is synced too, since the next one's record names only those.
    await restoreAndTell(recorder, plan, (changes) =>
      recorder.tell({ type: 'restored', run, stage, cause: 'resume', changes, rescue: checkpoint }),
    ).finally(() => files.sync(paths));
  });
}
