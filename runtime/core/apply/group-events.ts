// What the events of groups, instances, worktrees and the branch do.

import { innerStages } from '../../../compiler/stage-walk';
import { releaseTemporaryLock, setLock, startSpan } from '../directory-locks';
import type { Tree } from '../event-fields';
import { instancesOf, roundOf } from '../instances';
import { carryEdits } from '../known-edits';
import { attemptOf, worktreeOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import { update } from '../update';
import type { Handlers } from './handlers';
import { insideOf, setMembers } from './plan-change';
import { append, membersOf, pendingStage } from './stage-list';
import { outdateTestsInside } from './starting-tests';
import { noteOpening } from './worktree-events';

export const groupHandlers = {
  'place-taken'(node, { hold }) {
    setLock(node, hold);
    const { attempt, directory, outerDirectory } = node;
    if (attempt && directory === outerDirectory)
      update(attempt, {
        resumeTree: directory.tree,
        treeAfterChecks: attempt.staleVerdicts ? attempt.treeAfterChecks : directory.tree,
      });
  },

  'place-saved'(node, { tree, time }) {
    saveOuterDirectory(node, tree, time);
  },

  'group-entered'(node, { inputs }, { progress }) {
    const inside = update(insideOf(node), { inputs, outdated: false });
    setMembers(progress, inside.list, membersOf(innerStages(node.stage), node));
  },

  'instances-listed'(node, { items, identities }, { progress }) {
    const inside = update(insideOf(node), { outdated: false });
    setMembers(
      progress,
      inside.list,
      innerStages(node.stage).flatMap((stage) => instancesOf(stage, items, identities)),
    );
  },

  'round-added'(node, _event, { progress }) {
    const { list } = insideOf(node);
    for (const stage of innerStages(node.stage))
      append(progress, pendingStage(progress, list, roundOf(stage, list.members.size)));
  },

  'worktree-planned'(node, { from }, { progress, position }) {
    const worktree = worktreeOf(node);
    // After a rewind, it is made from the same files as before.
    if (worktree?.from === null) {
      carryEdits(progress.edits, node, 'in');
      if (node.attempt) outdateTestsInside(progress, node);
    }
    if (worktree) update(worktree, { id: position, from, inherited: [...node.outerDirectory.unaccepted] });
    releaseTemporaryLock(node);
  },

  'worktree-opened': noteOpening,

  'merge-planned'(node, { from, tree, time }) {
    attemptOf(node).restore = { cause: 'merge', tree, from };
    saveOuterDirectory(node, from, time);
  },

  'merge-failed'(node, { conflicts }) {
    attemptOf(node).merge = { conflicts };
  },

  // It moves no stage, and is kept on the timeline so that a rewind is known to have undone its work.
  'git-used'() {},

  'head-moved'(_node, { head, time }, { progress, position }) {
    progress.branch = { position, time, parent: progress.branch, head };
  },
} satisfies Partial<Handlers>;

/** What an isolated stage finds in the directory around it is not its doing. */
function saveOuterDirectory({ outerDirectory }: StageState, tree: Tree, savedAt: number): void {
  startSpan(outerDirectory, outerDirectory.tree, tree);
  update(outerDirectory, { tree, savedAt, stale: false });
}
