// Takes a run's stages and files back together.
import { nearest } from '../compiler/suggest';
import { type Restoring, restore } from './acts/restore';
import { withRunClaim } from './claim';
import type { Event, EventOf } from './core/events';
import { restoreAct } from './core/restores';
import type { State } from './core/state';
import { beforeStage } from './core/timeline';
import { guardEdits } from './edits';
import { problem } from './errors';
import { asOwner, recording, tryLocked } from './ownership';
import { markActive, startHeartbeat } from './processes/activity';
import type { Observer } from './progress';
import { nextStages, owedRewind } from './reading/rewinds';
import { summarize } from './reading/summarize';
import type { Recorder } from './recorder';
import { knownStage } from './stages';
import type { RunSummary } from './summary';

export type Target = { before: string } | { to: string };

/** Leaves the run paused there. */
export function rewindRun(dir: string, target: Target, observer?: Observer): Promise<RunSummary> {
  return asOwner(dir, observer, (recorder) => {
    const event = rewindTo(recorder.state, target);
    return withRunClaim(recorder, async (claim) => {
      await beating(dir, () => rewind(recorder, claim, event));
      return summarize(recorder.state, 'interrupted');
    });
  });
}

export function rewindTo(state: State, target: Target): EventOf<'run-rewound'> {
  const { id: run, checkpoints } = state;
  if ('before' in target) {
    const point = beforeStage(state, knownStage(state, target.before));
    if (!point) throw problem('not-reached', { run, stage: target.before });
    return { type: 'run-rewound', ...point };
  }
  const checkpoint = checkpoints.find(({ id }) => id === target.to);
  if (checkpoint) return { type: 'run-rewound', to: checkpoint.at, tree: checkpoint.tree };
  const near = nearest(
    target.to,
    checkpoints.map(({ id }) => id),
  );
  throw problem('unknown-checkpoint', { run, id: target.to, near });
}

/** The one record that moves the stages also makes the restore owed, so a kill cannot part the two. */
export async function rewind(
  recorder: Recorder,
  world: Restoring,
  event: EventOf<'run-rewound'>,
): Promise<void> {
  if (event.tree) {
    await restore(restoreAct(null, { cause: 'rewind', tree: event.tree }), { recorder, world }, event);
  } else {
    const rescue: Event = { type: 'restore-started', stage: null, cause: 'rewind', rescue: null, paths: [] };
    for (const each of [rescue, event]) recorder.record(each);
    recorder.notice('warning', 'This run has no file checkpoints, so its files stay as they are.');
    const { id: run } = recorder.state;
    recorder.tell({
      type: 'restored',
      run,
      stage: null,
      cause: 'rewind',
      changes: [],
      rescue: lastRescue(recorder.state),
    });
  }
  pauseThere(recorder, 'It was rewound.');
}

export function pauseThere(recorder: Recorder, cause: string): void {
  const next = nextStages(recorder.state);
  const reason = next.length > 0 ? `${cause} It goes on with ${next.join(', ')}.` : cause;
  recorder.record({ type: 'run-rested', status: 'paused', reason });
  recorder.flush();
}

function lastRescue({ checkpoints }: State): string {
  return checkpoints.findLast(({ kind }) => kind === 'rescue')?.id ?? '';
}

/** Finishes a rewind or a fork that was killed before its files were in place. Any other run is left alone. */
export async function finishRewind(dir: string, observer?: Observer): Promise<void> {
  await tryLocked(dir, () =>
    recording(dir, observer, async (recorder) => {
      const { state } = recorder;
      const owed = owedRewind(state);
      if (!owed) return;
      await withRunClaim(recorder, async (claim) => {
        await guardEdits(recorder, claim, undefined);
        await beating(dir, () => restore(restoreAct(null, owed), { recorder, world: claim }));
        recorder.notice('info', `Finished the interrupted rewind of run ${state.id}.`);
        pauseThere(recorder, 'It was rewound.');
      });
    }),
  );
}

/** Notes that Pawl is writing files, so that after a kill they are not taken for a person's edits. */
export async function beating<T>(dir: string, body: () => Promise<T>): Promise<T> {
  const stop = startHeartbeat(dir);
  try {
    return await body();
  } finally {
    stop();
    markActive(dir);
  }
}
