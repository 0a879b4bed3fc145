// For `pawl check`: moves one stage straight to its gate, in a state that is never stored.

import type { Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { runningMs } from '../budget';
import { newDirectory } from '../directory-locks';
import type { Member } from '../instances';
import { inputsFor } from '../render/scope';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { update } from '../update';
import { newAttempt } from './attempt-changes';
import { insideOf } from './plan-change';
import { pendingStage } from './stage-list';

/** An id, and the label of an instance. */
const STEP = /([^/[]+)(?:\[([^\]]*)\])?/g;

/**
 * The stage at a path, as `state.plan` defines it, with whatever a run has made of it and of those around it.
 * A `for-each` or `repeat` with no label stands for its latest instance. Undefined if the plan has no such stage.
 */
export function prepareGateOnly(state: State, path: string): StageState | undefined {
  // The files are checked as they are, so there is no tree to compare with and no worktree.
  state.progress.workspace = newDirectory(null);
  let node: StageState | undefined;
  for (const [, id, label] of path.matchAll(STEP)) {
    const stage = (node ? innerStages(node.stage) : state.plan.stages).find((each) => each.id === id);
    if (!stage) return undefined;
    const suffix = node ? `/${id}` : stage.id;
    node = enter(state, node ? insideOf(node).list : state.progress.list, {
      key: stage.id,
      suffix,
      stage,
      instance: null,
    });
    const instance = instanceOf(stage);
    if (!instance && label !== undefined) return undefined;
    if (!instance) continue;
    const { list } = insideOf(node);
    const key = label ?? [...list.members.keys()].at(-1) ?? '0';
    node = enter(state, list, {
      key,
      suffix: `[${key}]`,
      stage: instance,
      instance: { item: label, index: 0 },
    });
  }
  return node;
}

function instanceOf({ work }: Stage): Stage | undefined {
  return work && 'instance' in work ? work.instance : undefined;
}

function enter(state: State, list: StageList, member: Member): StageState {
  const { progress } = state;
  const node = list.members.get(member.key) ?? pendingStage(progress, list, member);
  // With no work to come before, `fails-first` is taken as met.
  const failedFirst = member.stage.gate.map(({ evidence }) => evidence);
  update(node, { stage: member.stage, directory: progress.workspace, requirements: null, failedFirst });
  // What a run's rechecks found must not stand in for this check's verdicts.
  node.proofs = null;
  progress.byPath.set(node.path, node);
  // The time that a run spent in a group is not this check's.
  const clock = runningMs(state, state.updated);
  const attempt = node.attempt ?? newAttempt(node, { progress, position: state.length, clock });
  node.attempt = update(attempt, { verdicts: new Map(), requirementsError: null, ending: null, clock });
  const { work } = member.stage;
  if (work?.kind === 'group' && work.call) {
    const inputs = inputsFor(state, node, work);
    // Without them, only the checks that read them are left out.
    insideOf(node).inputs = inputs.ok ? inputs.value : {};
  }
  return node;
}
