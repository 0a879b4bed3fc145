// Stages whose work is other stages: a group, a `for-each` and a `repeat`.

import { evaluateCondition } from '../../../compiler/expressions/evaluate';
import type { ForEach, Group, Json, Repeat } from '../../../compiler/plan';
import { count, listSome } from '../../../compiler/reporting/wording';
import { type Action, record } from '../actions';
import { groupTimeLeftMs } from '../budget';
import type { Failure } from '../event-fields';
import { identitiesOf, MOST_INSTANCES, TOO_MANY } from '../instances';
import { same } from '../plan-diff';
import { feedbackAfter } from '../render/feedback';
import { listItems } from '../render/items';
import { computeOutputs, gateScope, inputsFor, insideScope, readableOutputs } from '../render/scope';
import { stableForm } from '../render/stable-form';
import { attemptOf, childrenOf } from '../stage-queries';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { saveEdits } from './directory';
import { failAttempt } from './retry';

/** Each attempt of a group runs all its stages again. */
export function nextInGroup(state: State, node: StageState, group: Group): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  if (!inside || inside.outdated) {
    const inputs = inputsFor(state, node, group);
    if (!inputs.ok) return failAttempt(node, { kind: 'error', message: `with: ${inputs.message}` });
    return record({ type: 'group-entered', stage, inputs: inputs.value });
  }
  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  const snapshot = saveEdits(state, node);
  if (snapshot) return snapshot;
  const fields = Object.entries(node.stage.outputs).map(([name, field]) => [
    name,
    { ...field, value: group.values[name] ?? [] },
  ]);
  const outputs = computeOutputs(Object.fromEntries(fields), insideScope(state, node));
  if (!outputs.ok) return failAttempt(node, { kind: 'error', message: outputs.message });
  return record({ type: 'work-finished', stage, outputs: outputs.value, tree: directory.tree });
}

/** A `for-each` has failed if any of its instances has. */
export function nextInForEach(state: State, node: StageState, work: ForEach): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  if (!inside || inside.outdated) {
    const items = listItems(state, node, work);
    if (!items.ok) return failAttempt(node, { kind: 'error', message: `for-each: ${items.message}` });
    return record({
      type: 'instances-listed',
      stage,
      items: items.value,
      ...stableIdentities(state, items.value),
    });
  }
  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  const instances = childrenOf(node);
  const failed = instances.filter(({ status }) => status === 'failed').map(({ key }) => key);
  if (failed.length === 0) return record({ type: 'work-finished', stage, outputs: {}, tree: directory.tree });
  return failAttempt(node, {
    kind: 'work',
    message: `${failed.length} of its ${instances.length} instances failed: ${listSome(failed)}.`,
  });
}

/** They are recorded only where they differ from those of the items as written. */
function stableIdentities(state: State, items: Json[]): { identities?: string[] } {
  if (state.keyScheme === 1) return {};
  const identities = identitiesOf(items.map((item) => stableForm(state, item)));
  return same(identities, identitiesOf(items)) ? {} : { identities };
}

export function nextInRepeat(state: State, node: StageState, { until, max }: Repeat): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  const another = (): Action =>
    state.progress.instances < MOST_INSTANCES
      ? record({ type: 'round-added', stage })
      : failAttempt(node, { kind: 'error', message: `repeat: ${TOO_MANY}` });
  const rounds = inside?.list.members.size ?? 0;
  const latest = inside?.list.members.get(String(rounds - 1));
  if (!inside || !latest) return another();

  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  if (latest.failure)
    return failAttempt(node, {
      kind: 'work',
      message: `Stage ${latest.path} failed: ${latest.failure.message}`,
    });
  const outputs = readableOutputs(latest);
  const met = evaluateCondition(until, { ...gateScope(state, latest), outputs });
  if (!met.ok) return failAttempt(node, { kind: 'error', message: `until: ${met.message}` });
  if (met.value) return record({ type: 'work-finished', stage, outputs, tree: directory.tree });
  if (rounds - inside.earlierRounds < max) return another();
  const message = `"${until.source ?? until.cel}" was still false after ${count(rounds, 'round')}.`;
  return failAttempt(node, { kind: 'work', message });
}

/** Whether another of the list's stages may start. */
export function hasRoom(state: State, list: StageList): boolean {
  const work = list.parent?.stage.work;
  const most = work?.kind === 'for-each' ? work.parallel : Number.POSITIVE_INFINITY;
  return list.stopped.size === 0 && list.running.size < most && groupTimeLeftMs(state, list) > 0;
}

/** Whether a list has come to its end: `done`, a failure for the stage that it is in, or not yet. */
function outcomeOf(state: State, list: StageList): 'done' | Failure | undefined {
  if (list.remaining === 0) return 'done';
  // Where the whole run is failing, everything stays as it is, for a resume to go on from there.
  if (list.running.size > 0 || state.progress.stopped.size > 0) return undefined;
  const [stopped] = list.stopped;
  if (stopped) {
    const message = `Stage ${stopped.path} failed: ${stopped.failure?.message}`;
    return { kind: 'work', message, output: feedbackAfter(stopped, 'details') };
  }
  return groupTimeLeftMs(state, list) > 0
    ? undefined
    : { kind: 'work', message: 'Its stages ran out of time.' };
}
