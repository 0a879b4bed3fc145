// Takes the gates of one plan through a run's own loop, acts and reducers. Only the journal is left out.

import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isByMachine } from '../../../compiler/kinds';
import { nearest } from '../../../compiler/reporting/suggest';
import { walkStages } from '../../../compiler/stage-walk';
import { record } from '../../core/actions';
import { allGates, type GateOnly, gatesAt, takeAsWork } from '../../core/apply/gate-only';
import { initialState } from '../../core/apply/run-events';
import type { decide } from '../../core/decide/decide';
import {
  compareOnly,
  type GateRule,
  listTestsAtBase,
  needsOtherFiles,
  nextGuardStep,
  nextMachineCheck,
  plannedChecks,
  readAllRequirements,
} from '../../core/decide/gate-only';
import { artifactsFolder, attemptFolder } from '../../core/render/attempt-folder';
import { attemptOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { tickedFiles } from '../../core/ticks';
import { update } from '../../core/update';
import { PawlError, problem } from '../../errors';
import type { BaseCommit } from '../../git/repository/base-commit';
import { changedPaths } from '../../owner/files/edits';
import { changedOnlyInTicks } from '../../owner/files/ticked-trees';
import { Owner } from '../../owner/owner';
import { Recorder } from '../../owner/recorder';
import { findWorkspace } from '../../owner/workspace-lock';
import { Fold } from '../../reading/fold';
import { pipelineCopyAt } from '../../reading/place';
import { latestRunOf, pipelinePath } from '../../reading/runs';
import { IsolatedWorktrees } from '../../runner/isolated-worktrees';
import { type LocalRunner, withLocalRunner } from '../../runner/local-runner';
import { readEnvFiles } from '../../runner/secrets/env-files';
import { Secrets } from '../../runner/secrets/secrets';
import { realPath, storeOfPipeline } from '../../store/find-store';
import { lockFile, runsFolder } from '../../store/layout';
import { writtenPath } from '../../summary';
import { awakeMs, sleep } from '../../system/timers';
import { checkSecrets } from '../starting/preflight';
import { hasBaseline, withholdBaselines } from './baseline';
import { findingsOf, openGate } from './findings';
import type { CheckOptions, Findings } from './result';
import { readOnly, saveFiles } from './saved-files';
import { type ScratchWorktree, type Source, withScratchWorktree } from './scratch-worktree';
import { SharingRunner } from './sharing-runner';

export function workspaceOf({ file, plan }: Pick<CheckOptions, 'file' | 'plan'>): string {
  return realPath(resolve(dirname(pipelinePath(file)), plan.root));
}

/** `store` is a scratch folder. */
export async function checkPlan(
  options: CheckOptions,
  base: BaseCommit | null,
  store: string,
): Promise<Findings> {
  const { plan, observer, clean = false } = options;
  const pipeline = pipelinePath(options.file);
  const envFiles = readEnvFiles(plan, pipeline);
  checkSecrets(plan, envFiles);
  const { path: workspace, repository } = findWorkspace(workspaceOf(options));
  const latest =
    pipelineCopyAt(pipeline)?.run ?? latestRunOf(storeOfPipeline(pipeline, plan.root, repository), pipeline);
  const dir = join(runsFolder(store), 'check');
  for (const folder of [dir, dirname(lockFile(dir))]) mkdirSync(folder, { recursive: true });
  const state = stateFor(latest ? new Fold(latest).state : blankState(dir, options), options, envFiles.env);
  const gates = gatesFor(state, options);
  const reached = gates.filter(({ left }) => !left).map(({ node }) => node);
  for (const node of reached) copyArtifacts(node, state.dir, dir);

  const saved = base || clean ? await saveFiles(store, workspace, plan, base) : null;
  const change = saved && base && { from: saved.base, to: saved.present };
  const directory = {
    workspace,
    files: change && readOnly(saved.files),
    excludedFromRestore: new Set<string>(),
    lockFds: [],
  };
  return withLocalRunner(
    { ...state, dir, location: { workspace, pipeline, sources: [] } },
    directory,
    observer,
    async (inPlace) => {
      const drive = driver(state, inPlace, options);
      const withRefs = reached.filter(({ stage }) =>
        stage.gate.some(({ evidence }) => isByMachine(evidence.kind)),
      );
      await drive(inPlace, withRefs, readAllRequirements);
      const paths = change ? await changedPaths(saved.files, change.from, change.to) : [];
      const ticked = change ? await changedOnlyInTicks(saved.files, change, tickedFiles(plan)) : [];
      const changed = paths.filter((path) => !ticked.includes(path));
      const request = { stage: options.stage, workspace, changed };
      const open = gates.map((gate) => openGate(state, gate, request));
      const nodes = open.map(({ node }) => node).filter(({ stage }) => stage.gate.length > 0);
      // A run's own list is of other files than the base's.
      if (change) state.progress.startingTests.clear();
      if (change) for (const node of nodes) takeAsWork(node, change);
      await drive(inPlace, nodes, compareOnly);

      const listAtBase = async (runner: SharingRunner): Promise<void> => {
        if (!change) return;
        for (const { directory } of nodes) directory.tree = change.from;
        await drive(runner, nodes, listTestsAtBase);
        for (const { directory } of nodes) directory.tree = change.to;
      };
      const checkWith = async (runner: LocalRunner, worktree?: ScratchWorktree): Promise<void> => {
        const sharing = new SharingRunner(runner.commands, change ? runner.files : null);
        if (change && nodes.some((node) => listTestsAtBase(state, node))) {
          await (worktree ? worktree.atBase(() => listAtBase(sharing)) : listAtBase(sharing));
          if (worktree) sharing.forget();
        }
        const explain = differs && worktree?.doubt && withholdBaselines(state, nodes, worktree.doubt);
        sharing.expect(nodes.flatMap((node) => plannedChecks(state, node)));
        await drive(sharing, nodes, nextMachineCheck);
        await drive(sharing, nodes, nextGuardStep);
        if (explain) explain();
      };
      // A change beside the workspace may also be why a test fails, or no longer runs.
      const differs = base !== null && base.changed.size + base.added.size + changed.length > 0;
      const elsewhere = clean || (differs && nodes.some((node) => needsOtherFiles(state, node)));
      if (saved && elsewhere && nodes.length > 0 && !state.halt) {
        const source = { state: { ...state, dir }, commands: inPlace.commands, repository, saved, base };
        const needsOwn = clean && differs && nodes.some(({ stage }) => stage.gate.some(hasBaseline));
        const failure = needsOwn ? await inBaseWorktree(source, options, listAtBase) : undefined;
        await withScratchWorktree(source, options, (worktree) =>
          checkWith(worktree.runner, { ...worktree, doubt: failure ?? worktree.doubt }),
        );
      } else await checkWith(inPlace);
      return { run: latest ? state.id : null, ...findingsOf(state, open, request) };
    },
  );
}

/** What set-up builds must be of the base's code too. Gives why the base could not be set up. */
async function inBaseWorktree(
  source: Source,
  options: CheckOptions,
  use: (runner: SharingRunner) => Promise<void>,
): Promise<string | undefined> {
  try {
    await withScratchWorktree(
      source,
      options,
      ({ runner }) => use(new SharingRunner(runner.commands, runner.files)),
      'base',
    );
    return undefined;
  } catch (error) {
    if (!(error instanceof PawlError && error.code === 'check-setup-failed')) throw error;
    return '"isolation.setup" failed there. Make it work on both commits.';
  }
}

function blankState(dir: string, options: CheckOptions): State {
  return initialState(dir, {
    type: 'run-started',
    id: 'check',
    seed: dir,
    plan: options.plan,
    location: { workspace: workspaceOf(options), pipeline: '', sources: [] },
    ...{ inputs: {}, coverage: null, head: null, tree: null },
    time: Date.now(),
  });
}

function stateFor(state: State, { plan, inputs: given }: CheckOptions, env: NodeJS.ProcessEnv): State {
  const secrets = new Secrets(plan, state.mark, env);
  const defaults = Object.entries(plan.inputs).flatMap(([name, field]) =>
    field.default === undefined ? [] : [[name, field.default]],
  );
  const inputs = { ...Object.fromEntries(defaults), ...state.inputs, ...secrets.seal(given) };
  return update(state, { plan, inputs, missingSecrets: secrets.missing, sealer: secrets, halt: null });
}

function gatesFor(state: State, { stage, plan }: CheckOptions): GateOnly[] {
  if (stage === null) return allGates(state);
  const gates = gatesAt(state, stage);
  const named = gates[0]?.node.stage;
  if (!named) {
    const paths = new Set([...walkStages(plan.stages)].map(({ path }) => path));
    throw problem('unknown-stage', { stage, near: nearest(writtenPath(stage), paths) });
  }
  if (!named.gate.some(({ evidence }) => isByMachine(evidence.kind)))
    throw problem('nothing-to-check', { stage });
  return gates;
}

/** The checks get a copy of the artifacts, so that the run's own folder is left as it is. */
function copyArtifacts(node: StageState, fromRun: string, toRun: string): void {
  const within = (dir: string): string =>
    artifactsFolder(attemptFolder(dir, node.path, attemptOf(node).position));
  if (existsSync(within(fromRun))) cpSync(within(fromRun), within(toRun), { recursive: true });
}

type Drive = (runner: LocalRunner, nodes: StageState[], rule: GateRule) => Promise<void>;

/** Gives what follows one rule to its end, for one stage after another. */
function driver(state: State, { commands }: LocalRunner, { observer, signal }: CheckOptions): Drive {
  const recorder = new Recorder(state, { append() {}, close() {} }, Date.now, observer, awakeMs);
  const git = { repository: undefined, lockFds: [] };
  const worktrees = new IsolatedWorktrees(
    state,
    commands,
    git,
    async () => undefined,
    () => {},
  );
  return async (workspace, nodes, rule) => {
    let at = 0;
    const next: typeof decide = (_state, busy) => {
      if (busy.size > 0) return [];
      for (let node = nodes[at]; node && !state.halt; node = nodes[++at]) {
        const action = rule(state, node);
        if (action) return action.type === 'record' ? action : [action];
      }
      return record({ type: 'run-rested', status: 'paused' });
    };
    const owner = new Owner(recorder, { workspace, worktrees, branch: null, sleep }, { decide: next });
    const cancel = (): void => owner.halt('cancel');
    signal.addEventListener('abort', cancel);
    if (signal.aborted) cancel();
    await owner.drive().finally(() => signal.removeEventListener('abort', cancel));
  };
}
