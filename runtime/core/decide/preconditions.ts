// What must be settled before a stage's work: its requirements are read, and the checks that must fail first do.

import { renderText } from '../../../compiler/expressions/evaluate';
import type { Criterion } from '../../../compiler/plan';
import { namedBy, namesIn, pathsOf, unknownRef } from '../../../compiler/specs/refs';
import { type Action, type Next, record } from '../actions';
import { hasFailedFirst } from '../gate-rules';
import { same } from '../plan-diff';
import { stageScope } from '../render/scope';
import { gateOf, namesWithin, requirementsFor } from '../requirements';
import { attemptOf, isFirstAttempt, phaseOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { checkAct } from './command-checks';
import { lockForChecks } from './directory';
import { failAttempt } from './retry';

export function readRequirements(state: State, node: StageState): Action | undefined {
  const { requirementsError } = attemptOf(node);
  if (requirementsError !== null) return stop(node, `requirements: ${requirementsError}`);
  const { requirements, gate } = node.stage;
  if (requirements && !node.requirements) {
    const paths: string[] = [];
    for (const template of pathsOf(requirements)) {
      const path = renderText(template, stageScope(state, node));
      if (!path.ok) return stop(node, `requirements: ${path.message}`);
      paths.push(path.value);
    }
    return {
      type: 'requirements',
      stage: node.path,
      paths,
      legacy: Array.isArray(requirements),
      names: namesWithin(node.stage),
    };
  }
  // A change of plan may have added a ref since they were read. It must not come to no criterion at all.
  const names = gate.flatMap(namesIn);
  const pinned = names.length > 0 ? requirementsFor(node) : null;
  const unknown = pinned && names.find((name) => namedBy(name, pinned).length === 0);
  if (!unknown) return undefined;
  return stop(
    node,
    `${unknownRef(unknown, pinned)} It was read earlier in the run. To read it again, rewind.`,
  );
}

/** The checks that have yet to fail, while the attempt's work has not begun. */
export function pendingFailsFirst(node: StageState): Criterion[] {
  if (!node.stage.gate.some(({ failsFirst }) => failsFirst) || hasBegun(node)) return [];
  return gateOf(node).filter((criterion) => criterion.failsFirst && !hasFailedFirst(node, criterion));
}

/** After a rewind, what failed before a `once` effect stands as its result does. */
export function reuseFailsFirst(state: State, node: StageState): Action | undefined {
  const earlier = state.failedBeforeEffect.get(node.identity) ?? [];
  const recalled = pendingFailsFirst(node).filter(({ evidence }) =>
    earlier.some((other) => same(other, evidence)),
  );
  const criteria = recalled.map(({ id }) => id);
  return criteria.length > 0
    ? record({ type: 'failed-first', stage: node.path, criteria, after: node.directory.tree })
    : undefined;
}

export function runFailsFirst(state: State, node: StageState): Next | undefined {
  const pending = pendingFailsFirst(node);
  const [first] = pending;
  if (!first) return undefined;
  for (const { id } of pending) {
    const finding = attemptOf(node).verdicts.get(id);
    if (finding) return stop(node, `Criterion ${id} did not fail first: ${finding.message}`);
  }
  return lockForChecks(node) ?? checkAct(state, node, first, pending, true);
}

export function hasBegun(node: StageState): boolean {
  if (phaseOf(node) !== 'ready') return true;
  const { inside, savedProgress, conversation, request } = attemptOf(node);
  return Boolean(inside || savedProgress || conversation?.prompted || request);
}

function stop(node: StageState, message: string): Action {
  const early = isFirstAttempt(node) && !hasBegun(node);
  return failAttempt(node, { kind: 'error', message, ...(early && { early }) });
}
