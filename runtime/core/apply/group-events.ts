// What the events of groups, instances, worktrees and the branch do.

import { definitionsIn } from '../../../compiler/stage-walk';
import { giveBack } from '../directory-locks';
import { instancesOf, roundOf } from '../instances';
import { attemptOf } from '../state';
import type { Handlers } from './handlers';
import { adopt, insideOf } from './plan-change';
import { append, membersOf, pendingStage } from './stage-list';
import { noteOpening, worktreeOf } from './worktree-events';

export const constructHandlers = {
  'place-taken'(node, { hold }) {
    node.outer.holders.set(node, hold);
    const { attempt, place, outer } = node;
    if (attempt && place === outer)
      Object.assign(attempt, { anchor: place.tree, checked: attempt.recheck ? attempt.checked : place.tree });
  },

  'place-saved'(node, { tree }) {
    Object.assign(node.outer, { tree, stale: false });
  },

  'group-entered'(node, { inputs }, { progress }) {
    const inside = Object.assign(insideOf(node), { inputs, outdated: false });
    adopt(progress, inside.list, membersOf(definitionsIn(node.stage), node));
  },

  'instances-listed'(node, { items }, { progress }) {
    const inside = Object.assign(insideOf(node), { outdated: false });
    adopt(
      progress,
      inside.list,
      definitionsIn(node.stage).flatMap((stage) => instancesOf(stage, items)),
    );
  },

  'round-added'(node, _event, { progress }) {
    const { list } = insideOf(node);
    for (const stage of definitionsIn(node.stage))
      append(progress, pendingStage(progress, list, roundOf(stage, list.members.size)));
  },

  'worktree-planned'(node, { from }, { position }) {
    Object.assign(worktreeOf(node) ?? {}, { id: position, from });
    giveBack(node);
  },

  'worktree-opened': noteOpening,

  'merge-planned'(node, { from, tree }) {
    attemptOf(node).restore = { cause: 'merge', tree, from };
    Object.assign(node.outer, { tree: from, stale: false });
  },

  'merge-failed'(node, { conflicts }) {
    attemptOf(node).merge = { conflicts };
  },

  'head-moved'(_node, { head, time }, { progress, position }) {
    progress.branch = { position, time, parent: progress.branch, head };
  },
} satisfies Partial<Handlers>;
