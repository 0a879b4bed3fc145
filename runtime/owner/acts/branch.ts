// Puts the run's branch where the state says that it is.

import type { ActOf } from '../../core/actions';
import { branchOf } from '../../core/decide/commits';
import type { BranchEntry } from '../../core/stage-state';
import type { Recorder } from '../recorder';
import type { Branch, World } from './act-context';

/** A commit is made only from what its entry holds, so making it again after a kill gives the same one. */
export async function moveBranch(
  { tip }: ActOf<'branch'>,
  { recorder, world: { branch: git } }: { recorder: Recorder; world: Pick<World, 'branch'> },
): Promise<void> {
  const { branch } = recorder.state;
  if (!branch || !git) throw new Error('The run has no branch');
  if (recorder.state.location.worktree) await keepPersonsMove(recorder, git);
  const { kept } = branch;
  const unmade: Extract<BranchEntry, { message: string }>[] = [];
  let head: string | null | undefined;
  for (
    let entry = tip;
    entry && entry.position > (kept?.upTo ?? 0) && head === undefined;
    entry = entry.parent
  ) {
    // In another clone, or after git has collected it, a commit that was made is gone.
    const made = 'head' in entry ? entry.head : branch.commits.get(entry.position);
    if (made && (await git.has(made))) head = made;
    else if ('message' in entry) unmade.unshift(entry);
  }
  if (kept && head === undefined && (await git.has(kept.head))) {
    head = kept.head;
    if (branch.at === null && unmade.length === 0)
      recorder.noticeOnce(
        'warning',
        `The branch ${branchOf(recorder.state.id)} goes back no further than ${head}, which has changes that Pawl did not make. Git shows the restored files as changes to it.`,
      );
  }
  // A shallow clone may lack the commit that the run started from.
  head ??= branch.base && !(await git.has(branch.base)) ? await headHere(recorder, git) : branch.base;
  const commits: Record<number, string> = {};
  const warn = (message: string): void => recorder.notice('warning', message);
  for (const entry of unmade) {
    const { stage } = entry;
    head = await (stage === null
      ? git.commitResult(head, { ...entry, since: kept?.head ?? branch.base }, warn)
      : git.commit(head, { ...entry, stage }, warn));
    if (head) commits[entry.position] = head;
  }
  const obstacle = await git.move(head);
  recorder.record({ type: 'branch-moved', to: tip?.position ?? 0, commits });
  if (obstacle) recorder.notice('warning', obstacle);
}

/** Until a loaded run is resumed, the head that it knows is another clone's. */
async function headHere({ state: { head, location } }: Recorder, git: Branch): Promise<string | null> {
  return head && location.worktree && !(await git.has(head)) ? git.head(() => {}) : head;
}

/** The run's worktree has the files that a person committed there, so the run can go on from their commit. */
export async function keepPersonsMove(recorder: Recorder, git: Branch): Promise<void> {
  const head = await git.movedByOthers();
  if (!head) return;
  const { id, branch, progress, length } = recorder.state;
  // A commit that is still to be made goes on top.
  let upTo = length;
  for (let entry = progress.branch; entry && 'message' in entry; entry = entry.parent) {
    if (branch?.commits.has(entry.position)) break;
    upTo = entry.position - 1;
  }
  recorder.record({ type: 'branch-kept', head, upTo });
  recorder.notice(
    'warning',
    `The branch ${branchOf(id)} has changes that Pawl did not make. They are kept, and the run goes on from ${head}.`,
  );
}
