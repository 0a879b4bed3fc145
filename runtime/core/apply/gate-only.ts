// For `pawl check`: moves stages straight to their gates, in a state that is never stored.

import { evaluateCondition } from '../../../compiler/expressions/evaluate';
import type { Criterion, Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { runningMs } from '../budget';
import { newDirectory } from '../directory-locks';
import type { Span } from '../event-fields';
import { instancesOf, type Member, roundOf } from '../instances';
import { listItems } from '../render/items';
import { inputsFor, stageScope } from '../render/scope';
import { attemptOf, childrenOf } from '../stage-queries';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { update } from '../update';
import { newAttempt } from './attempt-changes';
import { insideOf } from './plan-change';
import { membersOf, pendingStage } from './stage-list';

export interface GateOnly {
  node: StageState;
  /** Why none of its criteria is checked. Null if they are. */
  left: string | null;
  /** Whether the pipeline itself leaves the stage out, so that its `protect` does not hold either. */
  skipped?: boolean;
}

/** An id, and the label of an instance. */
const STEP = /([^/[]+)(?:\[([^\]]*)\])?/g;

/**
 * The stages at a path, as `state.plan` defines them, with whatever a run has made of them and of those around them.
 * With no label, a `for-each` stands for every instance that is known, and a `repeat` for its latest round.
 * Empty if the plan has no such stage.
 */
export function gatesAt(state: State, path: string): GateOnly[] {
  state.progress.workspace = newDirectory(null);
  const follow = (outer: GateOnly | null, [step, ...rest]: RegExpExecArray[]): GateOnly[] => {
    if (!step) return outer ? [outer] : [];
    const [, id, label] = step;
    const member = membersIn(state, outer).find(({ key }) => key === id);
    if (!member || (label !== undefined && !instanceOf(member.stage))) return [];
    const gate = { node: enter(state, listIn(state, outer), member), left: outer?.left ?? null };
    return instancesIn(state, gate, label).flatMap((each) => follow(each, rest));
  };
  return follow(null, [...path.matchAll(STEP)]);
}

/** Every stage of the plan, in the order in which a run would come to their gates. */
export function allGates(state: State): GateOnly[] {
  state.progress.workspace = newDirectory(null);
  const inside = (outer: GateOnly | null): GateOnly[] =>
    inOrderOfNeeds(membersIn(state, outer)).flatMap((member) => {
      const node = enter(state, listIn(state, outer), member);
      const gate = outer?.left ? { ...outer, node } : { node, ...whyLeft(state, node) };
      return instancesIn(state, gate).flatMap((each) => {
        const own = each.left || each.node.stage.effect === 'none' ? each : { ...each, ...OF_EFFECT };
        return [...inside(own), own];
      });
    });
  return inside(null);
}

const OF_EFFECT = {
  left: 'Its stage has an effect, which only a run brings about. Name the stage to check it anyway.',
  skipped: true,
};

function whyLeft(state: State, node: StageState): Omit<GateOnly, 'node'> {
  const test = node.stage.if;
  if (!test) return { left: null };
  const met = evaluateCondition(test, stageScope(state, node));
  if (met.ok && met.value) return { left: null };
  // Until a run has come to the stage, those that it reads have only their defaults.
  return met.ok && (node.entry !== null || !/\bstages\b/.test(test.cel))
    ? { left: `The "if" of ${node.path} is false.`, skipped: true }
    : { left: `The "if" of ${node.path} needs values from a run.` };
}

function membersIn(state: State, outer: GateOnly | null): Member[] {
  return membersOf(outer ? innerStages(outer.node.stage) : state.plan.stages, outer?.node ?? null);
}

function listIn(state: State, outer: GateOnly | null): StageList {
  return outer ? insideOf(outer.node).list : state.progress.list;
}

/** One gate's checks may make what a later one's need, such as a build. */
function inOrderOfNeeds(members: Member[]): Member[] {
  const unmet = new Map(members.map((member) => [member, member.stage.needs.length]));
  const dependents = new Map(members.map(({ key }): [string, Member[]] => [key, []]));
  for (const member of members) for (const id of member.stage.needs) dependents.get(id)?.push(member);
  const ordered = members.filter((member) => unmet.get(member) === 0);
  for (const { key } of ordered)
    for (const next of dependents.get(key) ?? [])
      if (unmet.set(next, (unmet.get(next) ?? 0) - 1).get(next) === 0) ordered.push(next);
  return ordered;
}

function instanceOf({ work }: Stage): Stage | undefined {
  return work && 'instance' in work ? work.instance : undefined;
}

/** The gate itself, for a stage that has no instances. */
function instancesIn(state: State, gate: GateOnly, label?: string): GateOnly[] {
  const { node } = gate;
  const stage = instanceOf(node.stage);
  if (!stage) return [gate];
  const { list } = insideOf(node);
  const entered = (member: Member): GateOnly => ({ ...gate, node: enter(state, list, member) });
  const { members, whyNone } = knownInstances(state, node, stage);
  if (label !== undefined) {
    const instance = list.members.get(label)?.instance ?? { item: label, index: 0 };
    const named = { key: label, suffix: `[${label}]`, stage, instance };
    return [entered(members.find(({ key }) => key === label) ?? named)];
  }
  if (!gate.left && members.length > 0) return members.map(entered);
  const standIn = entered({ key: '[]', suffix: '', stage, instance: { index: 0 } });
  return [{ ...standIn, left: gate.left ?? `No instance of ${node.path} is known. ${whyNone}` }];
}

function knownInstances(
  state: State,
  node: StageState,
  stage: Stage,
): { members: Member[]; whyNone?: string } {
  const { work } = node.stage;
  const ofRun = childrenOf(node).map(({ key, instance }) => ({ key, suffix: `[${key}]`, stage, instance }));
  if (work?.kind !== 'for-each') return { members: [ofRun.at(-1) ?? roundOf(stage, 0)] };
  const items = listItems(state, node, work);
  const isOfRun = node.entry === null && /\bstages\b/.test(JSON.stringify(work.list));
  const cause = isOfRun ? 'Its list comes from a run.' : items.ok ? 'Its list is empty.' : items.message;
  return {
    members: items.ok ? instancesOf(stage, items.value) : ofRun,
    whyNone: `${cause.replace(/\.?$/, '.')} To check one, name it: ${node.path}[ITEM].`,
  };
}

function enter(state: State, list: StageList, member: Member): StageState {
  const { progress } = state;
  const node = list.members.get(member.key) ?? pendingStage(progress, list, member);
  const { stage, instance } = member;
  // With no work to come before, `fails-first` is taken as met.
  const failedFirst = stage.gate.map(({ evidence }) => evidence);
  // The files are checked as they are, so there is no tree to compare with and no worktree.
  const directory = newDirectory(null);
  update(node, { stage, instance, directory, outerDirectory: directory, requirements: null, failedFirst });
  // What a run's guard and rechecks found must not stand in for this check's findings.
  update(node, { guardCautions: [], approvedChecks: [], proofs: null });
  progress.byPath.set(node.path, node);
  // The time that a run spent in a group is not this check's.
  const clock = runningMs(state, state.updated);
  const fresh = newAttempt(node, { progress, position: state.length, clock });
  // Of a run's attempt, only what its work gave is of use.
  const { number, position, feedback, inside, work: result } = node.attempt ?? fresh;
  node.attempt = update(fresh, { number, position, feedback, inside, work: result });
  const { work } = stage;
  if (work?.kind === 'group' && work.call) {
    const inputs = inputsFor(state, node, work);
    // Without them, only the checks that read them are left out.
    insideOf(node).inputs = inputs.ok ? inputs.value : {};
  }
  return node;
}

/** Leaves the stage with only the criteria that will be checked, so that the guard looks at no other. */
export function narrowGate(node: StageState, gate: Criterion[]): void {
  node.stage = { ...node.stage, gate };
}

/** Has the guard take a change for the stage's own work, whatever kind of stage it is. */
export function takeAsWork(node: StageState, change: Span): void {
  const { stage, path, directory } = node;
  const { mode } = stage.guard;
  node.stage = {
    ...stage,
    work: stage.work ?? { kind: 'run', command: { argv: [] } },
    workspace: 'write',
    // There is no judge to ask and no attempt to fail, so each comes to a request that nobody answers.
    guard: { ...stage.guard, mode: mode === 'judge' || mode === 'fail' ? 'ask' : mode, judge: null },
  };
  node.base = change.from;
  attemptOf(node).base = change.from;
  update(directory, { tree: change.to, unaccepted: [{ stage: path, ...change }] });
}
