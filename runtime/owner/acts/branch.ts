// Puts the run's branch where the state says that it is.

import type { ActOf } from '../../core/actions';
import type { BranchEntry } from '../../core/stage-state';
import type { Recorder } from '../recorder';
import type { World } from './act-context';

/** A commit is made only from what its entry holds, so making it again after a kill gives the same one. */
export async function moveBranch(
  { tip }: ActOf<'branch'>,
  { recorder, world: { branch: git } }: { recorder: Recorder; world: Pick<World, 'branch'> },
): Promise<void> {
  const { branch } = recorder.state;
  if (!branch || !git) throw new Error('The run has no branch');
  const unmade: Extract<BranchEntry, { stage: string }>[] = [];
  let head: string | null | undefined;
  for (let entry = tip; entry && head === undefined; entry = entry.parent) {
    // In another clone, or after git has collected it, a commit that was made is gone.
    const made = 'head' in entry ? entry.head : branch.commits.get(entry.position);
    if (made && (await git.has(made))) head = made;
    else if ('message' in entry) unmade.unshift(entry);
  }
  // A shallow clone may lack the commit that the run started from.
  head ??= branch.base && !(await git.has(branch.base)) ? recorder.state.head : branch.base;
  const commits: Record<number, string> = {};
  for (const entry of unmade) {
    head = await git.commit(head, entry, (message) => recorder.notice('warning', message));
    if (head) commits[entry.position] = head;
  }
  const obstacle = await git.move(head);
  recorder.record({ type: 'branch-moved', to: tip?.position ?? 0, commits });
  if (obstacle) recorder.notice('warning', obstacle);
}
