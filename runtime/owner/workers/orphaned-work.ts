// Ends the acts that workers are still doing for an owner that has died.

import { listSome } from '../../../compiler/reporting/wording';
import { isCutShort } from '../../core/decide/resume';
import { PawlError } from '../../errors';
import { TemporalClient } from '../../runner/temporal/client';
import type { Recorder } from '../recorder';
import { closeSession } from './session';

const PATIENCE_MS = 10_000;

/** Their worktrees go too, so a resume starts those attempts again. */
export async function endOrphanedWork(recorder: Recorder): Promise<void> {
  const { state } = recorder;
  const orphans = [...state.progress.running].flatMap((node) => {
    const { session, assigned } = node.directory.worktree?.worker ?? {};
    return session && assigned && isCutShort(state, node) ? { stage: node.path, session, assigned } : [];
  });
  if (state.rest || orphans.length === 0) return;
  const left = new Set(orphans.map(({ stage }) => stage));
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let temporal: TemporalClient | undefined;
  let cause = 'Temporal or the worker did not answer.';
  try {
    temporal = await TemporalClient.open(() => {});
    const link = { run: state.id, temporal };
    const end = async ({ stage, session, assigned }: (typeof orphans)[number]): Promise<void> => {
      const id = await closeSession(link, session, assigned, signal);
      if (typeof (await link.temporal.follow(id, signal)) === 'object') left.delete(stage);
    };
    await Promise.all(orphans.map(end));
  } catch (error) {
    if (error instanceof PawlError) cause = error.message;
    else if (!signal.aborted) throw error;
  } finally {
    await temporal?.close();
  }
  if (left.size > 0)
    recorder.notice(
      'warning',
      `The work of ${listSome([...left])} may go on to its end on its worker. ${cause}`,
    );
}
