// Checks one gate by machine, on the files as they are. It makes no run and changes none.

import { cpSync, existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isByMachine } from '../../compiler/kinds';
import type { Plan, Values } from '../../compiler/plan';
import { nearest } from '../../compiler/reporting/suggest';
import { walkStages } from '../../compiler/stage-walk';
import { prepareGateOnly } from '../core/apply/gate-only';
import { initialState } from '../core/apply/run-events';
import { cautionsOfVerdicts } from '../core/cautions';
import { decideGateOnly } from '../core/decide/decide';
import { artifactsFolder, attemptFolder } from '../core/render/attempt-folder';
import { gateOf } from '../core/requirements';
import { ancestorsOf, attemptOf, type StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { update } from '../core/update';
import { problem } from '../errors';
import { Owner } from '../owner/owner';
import { Recorder } from '../owner/recorder';
import { findWorkspace } from '../owner/workspace-lock';
import type { Observer } from '../progress';
import { Fold } from '../reading/fold';
import { latestRunOf, pipelinePath } from '../reading/runs';
import { summarizeCriterion } from '../reading/summarize';
import { IsolatedWorktrees } from '../runner/isolated-worktrees';
import { type LocalRunner, withLocalRunner } from '../runner/local-runner';
import { Secrets } from '../runner/secrets/secrets';
import { realPath, storeOfPipeline } from '../store/find-store';
import { lockFile, runsFolder } from '../store/layout';
import { type Caution, type CriterionSummary, writtenPath } from '../summary';
import { removeFolder } from '../system/remove-folder';
import { awakeMs, sleep } from '../system/timers';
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
  cautions: Caution[];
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
    update(state, { plan, inputs, missingSecrets: secrets.missing, sealer: secrets, halt: null });

    const node = prepareGateOnly(state, stage);
    if (!node) {
      const paths = new Set([...walkStages(plan.stages)].map(({ path }) => path));
      throw problem('unknown-stage', { stage, near: nearest(writtenPath(stage), paths) });
    }
    if (!node.stage.gate.some(({ evidence }) => isByMachine(evidence.kind)))
      throw problem('nothing-to-check', { stage });
    // The checks get a copy of the artifacts, so that the run's own folder is left as it is.
    const artifactsIn = (runDir: string): string =>
      artifactsFolder(attemptFolder(runDir, node.path, attemptOf(node).position));
    if (existsSync(artifactsIn(state.dir)))
      cpSync(artifactsIn(state.dir), artifactsIn(dir), { recursive: true });
    const directory = { workspace, files: null, excludedFromRestore: new Set<string>(), lockFds: [] };
    await withLocalRunner({ ...state, dir }, directory, observer, (runner) =>
      driveGate(state, node, runner, options),
    );
    return {
      stage: node.path,
      run: latest ? state.id : null,
      criteria: verdictsOf(node),
      cautions: cautionsOfVerdicts(node),
    };
  } finally {
    removeFolder(scratch);
  }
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

/** The loop, the acts and the reducers are a run's. Only the journal is left out. */
async function driveGate(
  state: State,
  node: StageState,
  workspace: LocalRunner,
  { observer, signal }: CheckOptions,
): Promise<void> {
  const recorder = new Recorder(state, { append() {}, close() {} }, Date.now, observer, awakeMs);
  const worktrees = new IsolatedWorktrees(
    state,
    workspace.commands,
    { repository: undefined, lockFds: [] },
    async () => undefined,
    () => {},
  );
  const world = { workspace, worktrees, branch: null, sleep };
  const owner = new Owner(recorder, world, { decide: (_state, busy) => decideGateOnly(state, busy, node) });
  signal.addEventListener('abort', () => owner.halt('cancel'));
  if (signal.aborted) owner.halt('cancel');
  await owner.drive();
  for (const { path, attempt } of [node, ...ancestorsOf(node)]) {
    const cause = attempt?.ending?.failure.message;
    if (cause) throw problem('no-requirements', { stage: path, cause });
  }
}

function verdictsOf(node: StageState): CriterionSummary[] {
  return gateOf(node).map((criterion) => {
    const summary = { ...summarizeCriterion(node, criterion), failedFirst: false };
    return summary.verdict === 'error' && summary.output === null && !attemptOf(node).work
      ? { ...summary, verdict: 'pending', message: `It needs values from a run: ${summary.message}` }
      : summary;
  });
}
