// Whether a remote takes a ref under refs/pawl/, which is tried with one that is removed at once.

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { count } from '../../../compiler/reporting/wording';
import { messageOf, PawlError } from '../../errors';
import { makeCommit } from '../../git/remote/make-commit';
import { RUN_REFS } from '../../store/shared/format';
import { withRemote } from '../sharing/connect';
import type { DiagnosisResult, Scratch } from './scratch';

const SILENCE_MS = 20_000;

export async function checkRemote(
  given: string,
  workspace: string,
  { dir, signal }: Scratch,
): Promise<DiagnosisResult> {
  const patience = { signal, silenceMs: SILENCE_MS };
  try {
    return await withRemote(
      join(dir, 'store'),
      given,
      workspace,
      async (remote): Promise<DiagnosisResult> => {
        const runs = await remote.list(RUN_REFS, patience);
        const ref = `refs/pawl/doctor/${randomUUID()}`;
        const commit = await makeCommit(remote.objects, null, []);
        await remote.push(ref, commit, null, patience);
        await remote.remove(new Map([[ref, commit]]), { silenceMs: SILENCE_MS });
        return {
          status: 'passed',
          message: `${remote.name} takes pushes to refs/pawl/, and has ${count(runs.size, 'run')}.`,
        };
      },
    );
  } catch (error) {
    if (!(error instanceof PawlError) && !signal.aborted) throw error;
    return { status: 'failed', message: messageOf(error) };
  }
}
