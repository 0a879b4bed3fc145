// Removes what a run and its workers no longer need of refs/pawl/work/RUN/.

import type { Remote } from '../../git/remote/remote';
import { workRefs } from '../../store/shared/format';

const SILENCE_MS = 10_000;

/** Those of the sessions that `isOver` accepts. It is asked about `files` too. */
export async function removeWorkRefs(
  remote: Remote,
  run: string,
  isOver: (session: string) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  const prefix = workRefs(run);
  const patience = { signal, silenceMs: SILENCE_MS };
  for (;;) {
    const refs = [...(await remote.list(prefix, patience))];
    const over = refs.filter(([ref]) => isOver(ref.slice(prefix.length).replace(/\/.*/, '')));
    // A late report may have moved one since it was listed.
    if ((await remote.remove(new Map(over), patience)) === 'removed') return;
  }
}
