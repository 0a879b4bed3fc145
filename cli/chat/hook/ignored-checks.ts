// The guard sees only what git does, yet an ignored file such as a conftest.py can decide a gate.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import { kindOf } from '../../../runtime/checks/classify';
import { ignoredPaths } from '../../../runtime/git/repository/base-commit';
import type { HeadPosition } from '../../../runtime/git/repository/head-moves';
import type { Repository } from '../../../runtime/git/repository/repository';

/** For the person, beside a pass. It refuses nothing, since honest work and builds write such files too. */
export async function ignoredChecksNotice(
  { top }: Repository,
  since: HeadPosition,
): Promise<string | undefined> {
  if (since.commit === null) return undefined;
  const written = (await ignoredPaths(top)).filter((path) => {
    if (kindOf(path) !== 'configuration') return false;
    const stats = lstatSync(join(top, path), { throwIfNoEntry: false });
    return stats !== undefined && stats.ctimeMs >= since.time * 1000;
  });
  if (written.length === 0) return undefined;
  return `Pawl's pass may rest on ignored configuration that was written during this work: ${listSome(written, 3)}.`;
}
