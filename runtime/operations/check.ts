// Checks one gate by machine, on the files as they are. It makes no run and changes none.

import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Criterion, Plan, Values } from '../../compiler/plan';
import { nearest } from '../../compiler/reporting/suggest';
import { walkStages } from '../../compiler/stage-walk';
import { prepareGateOnly } from '../core/apply/gate-only';
import { initialState } from '../core/apply/run-events';
import { checkAct, isCheck } from '../core/decide/command-checks';
import { expectation } from '../core/decide/gate';
import { nextInRequirements } from '../core/decide/preconditions';
import { artifactsFolder } from '../core/render/attempt-folder';
import { gateOf } from '../core/requirements';
import { ancestorsOf, attemptOf, type StageState, type State } from '../core/state';
import { problem } from '../errors';
import { findWorkspace } from '../owner/workspace-lock';
import type { Observer } from '../progress';
import { Fold } from '../reading/fold';
import { latestRunOf, pipelinePath } from '../reading/runs';
import { summarizeCriterion } from '../reading/stages';
import type { Site } from '../runner/commands';
import { runCheck } from '../runner/evidence/check';
import { poll } from '../runner/evidence/poll';
import { withSite } from '../runner/local-runner';
import { loadRequirements } from '../runner/requirements';
import { Secrets } from '../runner/secrets/secrets';
import { realPath, storeOfPipeline } from '../store/find-store';
import { lockFile, runsFolder } from '../store/layout';
import { type CriterionSummary, writtenPath } from '../summary';
import { sleep } from '../system/timers';
import { checkSecrets } from './preflight';

export interface CheckOptions {
  file: string;
  plan: Plan;
  stage: string;
  /** They lie over those of the pipeline's latest run. */
  inputs: Values;
  observer: Observer;
  signal: AbortSignal;
}

export interface GateCheck {
  stage: string;
  /** The run whose inputs and outputs the checks were given. */
  run: string | null;
  /** One that a judge or a person decides, or that needs what only a run can give, stays `pending`. */
  criteria: CriterionSummary[];
}

export async function checkGate(options: CheckOptions): Promise<GateCheck> {
  const { plan, stage, observer } = options;
  checkSecrets(plan);
  const pipeline = pipelinePath(options.file);
  const { path: workspace, repository } = findWorkspace(realPath(resolve(dirname(pipeline), plan.root)));
  const latest = latestRunOf(storeOfPipeline(pipeline, plan.root, repository), pipeline);
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-check-'));
  try {
    const dir = join(runsFolder(scratch), 'check');
    for (const folder of [dir, dirname(lockFile(dir))]) mkdirSync(folder, { recursive: true });
    const state = latest ? new Fold(latest).state : blankState(dir, plan, workspace);
    const secrets = new Secrets(plan, state.mark);
    const defaults = Object.entries(plan.inputs).flatMap(([name, field]) =>
      field.default === undefined ? [] : [[name, field.default]],
    );
    const inputs = { ...Object.fromEntries(defaults), ...state.inputs, ...secrets.seal(options.inputs) };
    Object.assign(state, { plan, inputs, missingSecrets: secrets.missing });

    const node = prepareGateOnly(state, stage);
    if (!node) {
      const paths = new Set([...walkStages(plan.stages)].map(({ path }) => path));
      throw problem('unknown-stage', { stage, near: nearest(writtenPath(stage), paths) });
    }
    if (!node.stage.gate.some(isByMachine)) throw problem('nothing-to-check', { stage });
    const criteria = await withSite({ ...state, dir }, { workspace, lockFds: [] }, observer, async (site) => {
      for (const each of [node, ...ancestorsOf(node)].reverse()) await pinRequirements(state, each, site);
      return checkAll(state, node, site, dir, options.signal);
    });
    return { stage: node.path, run: latest ? state.id : null, criteria };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function isByMachine(criterion: Criterion): boolean {
  return isCheck(criterion) || criterion.evidence.kind === 'expect';
}

function blankState(dir: string, plan: Plan, workspace: string): State {
  const location = { workspace, pipeline: '', sources: [] };
  const nothing = { inputs: {}, coverage: null, head: null, tree: null };
  return initialState(dir, {
    type: 'run-started',
    id: 'check',
    seed: dir,
    plan,
    location,
    ...nothing,
    time: Date.now(),
  });
}

async function pinRequirements(state: State, node: StageState, site: Site): Promise<void> {
  const act = nextInRequirements(state, node);
  if (!act) return;
  const refuse = (cause: string): Error => problem('no-requirements', { stage: node.path, cause });
  if (act.type !== 'requirements')
    throw refuse(
      act.type === 'record' && act.event.type === 'attempt-failed' ? act.event.failure.message : '',
    );
  const read = await loadRequirements(site, act);
  if (!read.ok) throw refuse(read.message);
  node.requirements = read.value;
}

async function checkAll(
  state: State,
  node: StageState,
  site: Site,
  dir: string,
  signal: AbortSignal,
): Promise<CriterionSummary[]> {
  const { verdicts, work } = attemptOf(node);
  const gate = gateOf(node);
  const unchecked = new Map<string, string | undefined>();
  const isOpen = ({ id }: Criterion): boolean => !verdicts.has(id) && !unchecked.has(id);
  const world = { check: runCheck.bind(null, site), sleep };
  const next = (): Criterion | undefined =>
    gate.find((criterion) => isByMachine(criterion) && isOpen(criterion));
  for (let criterion = next(); criterion && !signal.aborted; criterion = next()) {
    const { id, evidence } = criterion;
    const action =
      evidence.kind === 'expect'
        ? expectation(state, node, id, evidence.expression)
        : checkAct(state, node, criterion, gate.filter(isOpen), false);
    if (action.type === 'record' && action.event.type === 'verdict-given') {
      const { criterion: about, verdict, message } = action.event;
      if (verdict === 'error' && !work) unchecked.set(about, `It needs values from a run: ${message}`);
      else verdicts.set(about, { verdict, message, tree: null });
    } else if (action.type === 'check') {
      // The run's own folder is left as it is.
      const artifacts = artifactsFolder(action.job.dir);
      if (existsSync(artifacts)) cpSync(artifacts, artifactsFolder(dir), { recursive: true });
      site.observer({
        type: 'check-started',
        stage: node.path,
        criterion: summarizeCriterion(node, criterion),
      });
      const checked = await poll({ ...action, job: { ...action.job, dir } }, world, Date.now, signal);
      for (const [about, finding] of checked?.findings ?? []) verdicts.set(about, { ...finding, tree: null });
    }
  }
  return gate.map((criterion) => {
    const summary = summarizeCriterion(node, criterion);
    return { ...summary, failedFirst: false, message: unchecked.get(criterion.id) ?? summary.message };
  });
}
