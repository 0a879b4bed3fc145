// Which criteria `pawl check` leaves out and why, and what its gates come to.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { renderText } from '../../../compiler/expressions/evaluate';
import { deciderOf, isByMachine } from '../../../compiler/kinds';
import type { Criterion } from '../../../compiler/plan';
import { listSome } from '../../../compiler/reporting/wording';
import { filesOf, mayHaveBeenIn, pathsOf } from '../../../compiler/specs/refs';
import { type GateOnly, narrowGate } from '../../core/apply/gate-only';
import { cautionsOfStage } from '../../core/cautions';
import { lackOfValues } from '../../core/decide/gate-only';
import { restsOn } from '../../core/render/guard-messages';
import { renderProtect } from '../../core/render/protect';
import { stageScope } from '../../core/render/scope';
import { gateOf } from '../../core/requirements';
import { ancestorsOf, attemptOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { needsStartingTests, startingTestsOf } from '../../core/test-lists';
import { problem } from '../../errors';
import { isExemption, protectedBy } from '../../git/plumbing/globs';
import { summarizeCriterion } from '../../reading/summarize';
import { type Caution, type CriterionSummary, writtenPath } from '../../summary';
import type { Findings, Refusal } from './result';

export interface OpenGate extends GateOnly {
  criteria: Criterion[];
  /** What stands for the verdict of each criterion that is not checked. */
  unchecked: Map<string, Unchecked>;
}

type Unchecked = Pick<CriterionSummary, 'verdict' | 'message'>;

export interface Request {
  /** Null for every gate. */
  stage: string | null;
  workspace: string;
  /** The paths that differ from the base. */
  changed: string[];
}

/** Sets aside the criteria that cannot be checked. The stage's requirements have been read. */
export function openGate(state: State, gate: GateOnly, request: Request): OpenGate {
  const { node, left } = gate;
  const criteria = gateOf(node);
  const whole = left ? pending(left) : withoutRequirements(state, node, request);
  const unchecked = new Map<string, Unchecked>();
  for (const criterion of criteria) {
    const instead = isByMachine(criterion.evidence.kind)
      ? (whole ?? withoutValues(state, node, criterion, request))
      : pending(request.stage === null ? whoDecides(criterion) : null);
    if (instead) unchecked.set(criterion.id, instead);
  }
  narrowGate(
    node,
    criteria.filter(({ id }) => !unchecked.has(id)),
  );
  return { ...gate, criteria, unchecked };
}

function pending(message: string | null): Unchecked {
  return { verdict: 'pending', message };
}

function whoDecides({ evidence }: Criterion): string {
  return deciderOf(evidence.kind) === 'agent' ? 'A judge decides it.' : 'A person decides it.';
}

function withoutValues(
  state: State,
  node: StageState,
  criterion: Criterion,
  { stage }: Request,
): Unchecked | undefined {
  const lack = lackOfValues(state, node, criterion);
  if (lack) return pending(lack);
  const { evidence } = criterion;
  const readsStages = evidence.kind === 'expect' && /\bstages\b/.test(evidence.expression.cel);
  return stage === null && readsStages && !attemptOf(node).work
    ? pending('It reads other stages, and no run has come to this one.')
    : undefined;
}

function withoutRequirements(state: State, node: StageState, request: Request): Unchecked | undefined {
  const owner = [node, ...ancestorsOf(node)].find(({ attempt }) => attempt?.ending);
  const cause = owner?.attempt?.ending?.failure.message;
  if (!owner || !cause) return undefined;
  if (request.stage !== null && isCheckableWithout(node, owner)) return undefined;
  if (request.stage !== null) throw problem('no-requirements', { stage: owner.path, cause });
  // An earlier stage may be what writes one. One that the base had was deleted.
  const wasDeleted = (path: string): boolean =>
    request.changed.some((each) => `${each}/`.startsWith(posix.join(path, '/')));
  const paths = pathsOf(owner.stage.requirements).map((path) => renderText(path, stageScope(state, owner)));
  const missing = paths.filter((path) => !path.ok || !existsSync(join(request.workspace, path.value)));
  const isToCome = missing.length > 0 && !missing.some((path) => path.ok && wasDeleted(path.value));
  return { verdict: isToCome ? 'pending' : 'error', message: `Its refs cannot be looked up. ${cause}` };
}

/** Whether the requirements are a run's own, no run has come this far, and no machine's criterion reads them. */
function isCheckableWithout(node: StageState, owner: StageState): boolean {
  return (
    !attemptOf(owner).work &&
    pathsOf(owner.stage.requirements).every((path) => path.some((part) => typeof part !== 'string')) &&
    node.stage.gate.every(({ evidence, ref }) => !ref || !isByMachine(evidence.kind))
  );
}

export function findingsOf(
  state: State,
  gates: OpenGate[],
  { changed, workspace }: Request,
): Omit<Findings, 'run'> {
  const nodes = gates.map(({ node }) => node);
  return {
    gates: gates
      .filter(({ criteria }) => criteria.length > 0)
      .map(({ node, criteria, unchecked }) => ({
        stage: node.path,
        ofBase: false,
        criteria: criteria.map((criterion) => ({
          ...summarizeCriterion(node, criterion),
          failedFirst: false,
          ...unchecked.get(criterion.id),
        })),
      })),
    refusals: [...protectedChanges(state, gates, changed), ...nodes.flatMap(changedChecks)],
    cautions: nodes.flatMap((node) => [...cautionsOfStage(state.progress, node), ...unlisted(state, node)]),
    sources: nodes
      .flatMap((node) => [node, ...ancestorsOf(node)])
      .flatMap(({ requirements }) => requirements ?? [])
      .flatMap((each) => [
        ...filesOf(each),
        ...changed.filter((path) => mayHaveBeenIn(each, path) && !existsSync(join(workspace, path))),
      ])
      .map((path) => join(workspace, path)),
  };
}

/** Where only a run has the values, what is protected whatever they are. */
function knownGlobs(state: State, node: StageState): string[] {
  const rendered = renderProtect(state, node);
  if (rendered?.ok) return rendered.value;
  return node.stage.protect.map((glob) => (isExemption(glob) ? glob.replace(/[^/!]*\$\{\{.*/s, '**') : glob));
}

/** Each path is named once, for the first stage that protects it. */
function protectedChanges(state: State, gates: OpenGate[], changed: string[]): Refusal[] {
  let rest = changed;
  return gates.flatMap(({ node, skipped }) => {
    if (skipped || node.stage.protect.length === 0 || rest.length === 0) return [];
    // The change is that of all the instances, so each may have made its part of it.
    const kin = renderProtect(state, node)
      ? gates.filter((other) => !other.skipped && writtenPath(other.node.path) === writtenPath(node.path))
      : [{ node }];
    const matchers = kin.map((each) => protectedBy(knownGlobs(state, each.node)));
    const covers = (path: string): boolean => matchers.every((matches) => matches(path));
    const paths = rest.filter(covers);
    if (paths.length === 0) return [];
    rest = rest.filter((path) => !covers(path));
    const message = `Protected files changed: ${listSome(paths)}.`;
    return { kind: 'protect', stage: writtenPath(node.path), message, paths, failures: [] };
  });
}

function changedChecks(node: StageState): Refusal[] {
  const { request, guard } = attemptOf(node);
  const checks = request?.shown.checks;
  if (!checks || !guard.comparison) return [];
  const paths = checks.changes.map(({ path }) => path);
  const message = `${restsOn(guard.comparison)}.`;
  return [{ kind: 'checks', stage: node.path, message, paths, failures: checks.failures }];
}

function unlisted({ progress }: State, node: StageState): Caution[] {
  const { verdicts } = attemptOf(node);
  const message = 'Its command gave no test report at the base, so a test that no longer runs goes unseen.';
  return gateOf(node)
    .filter((each) => node.directory.tree !== null && verdicts.get(each.id)?.verdict === 'passed')
    .filter((each) => needsStartingTests(node, each) && !startingTestsOf(progress, node, each))
    .map(({ id }) => ({ kind: 'own-evidence', stage: node.path, criterion: id, message }));
}
