// A `once` effect is not done again, so when its result is given again, its files must come back with it.

import { listSome } from '../../../compiler/reporting/wording';
import type { EffectFiles } from '../../core/actions';
import type { WorkResult } from '../../core/event-fields';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { isWithin } from '../../git/plumbing/paths';

const LONGEST_PATCH = 4000;

/** Brings the changes back, as far as they do not conflict. Gives the paths where they do. */
export async function bringBack(files: Checkpoints, { from, to, resolved }: EffectFiles): Promise<string[]> {
  const current = await files.snapshot();
  let merged = await files.merge(from, current, to);
  const conflicts = 'conflicts' in merged ? merged.conflicts : [];
  if (conflicts.length > 0) {
    const isLeftOut = (path: string): boolean => conflicts.some((each) => isWithin(path, each));
    merged = await files.merge(from, current, await files.withPathsFrom(to, from, isLeftOut));
  }
  if ('conflicts' in merged) return merged.conflicts;
  // A merge keeps all that is in `current`. It stops at an ignored file that is in the way.
  await files.restore(current, merged.tree);
  return conflicts.filter((path) => !resolved.includes(path));
}

/** The result, or a failure if some of its files cannot be brought back. */
export async function withFiles(
  files: Checkpoints | null,
  changes: EffectFiles | null,
  result: WorkResult,
): Promise<WorkResult> {
  const conflicts = files && changes && !result.failure ? await bringBack(files, changes) : [];
  if (!files || !changes || conflicts.length === 0) return result;
  const inConflict = await files.withPathsFrom(changes.from, changes.to, (path) => conflicts.includes(path));
  const message =
    `It may run only once, and the changes that it made then conflict with later ones, in ${listSome(conflicts)}. ` +
    'Edit each of those files in the workspace to hold what it should, and resume. If they already do, resume with --keep-files.';
  const output = (await files.patch(changes.from, inConflict)).slice(0, LONGEST_PATCH);
  return { failure: { kind: 'error', message, output, conflicts } };
}
