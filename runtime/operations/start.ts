// Starts a new run.

import { randomUUID } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { deciderOf } from '../../compiler/kinds';
import type { Plan, Values } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { resolveFields } from '../../compiler/values/fields';
import { apply, initialState } from '../core/apply/run-events';
import type { Coverage, Location } from '../core/event-fields';
import type { EventOf, Recorded } from '../core/events';
import { sealMarkOf } from '../core/render/idempotency-key';
import { untickedSources } from '../core/ticks';
import { PawlError, problem } from '../errors';
import { type Checkpoints, openCheckpoints } from '../git/checkpoints/checkpoints';
import { withReadersIndex } from '../git/checkpoints/kept-indexes';
import { excludePaths, readCoverage, withGlobs } from '../git/coverage/covered-files';
import { currentBranch } from '../git/repository/branches';
import { committedFiles, readHead } from '../git/repository/repository';
import { drive, type RunOptions } from '../owner/drive-run';
import { Recorder } from '../owner/recorder';
import { checkBranchFree, checkHasCommit, planWorktree } from '../owner/repository/run-worktree';
import {
  findWorkspace,
  previousRun,
  type Workspace,
  withRunWorkspace,
  withWorkspaceLock,
} from '../owner/workspace-lock';
import { pipelinePath } from '../reading/runs';
import { swappedFilesWarnings } from '../reading/swapped-files';
import { envFilePaths, readEnvFiles } from '../runner/secrets/env-files';
import { Secrets } from '../runner/secrets/secrets';
import { localDisk } from '../store/disk';
import { realPath, storeOfPipeline } from '../store/find-store';
import { Journal } from '../store/journal';
import { removeRun, storeOfRun } from '../store/layout';
import { holding, lockFilesShared } from '../store/lock';
import { describeLocation, isInside, portable, resolveLocation } from '../store/run-location';
import type { RunSummary } from '../summary';
import { awakeMs } from '../system/timers';
import { checkUntil } from './arguments';
import { finishOtherRewind } from './rewind';
import { idleGlobWarnings } from './starting/idle-globs';
import { withNewRun } from './starting/new-run';
import { checkCheckpointNeeds, checkEngine, checkSecrets, checkWorkers } from './starting/preflight';

export interface StartOptions extends RunOptions {
  /** The pipeline's file, its plan, and every file that the plan was compiled from. */
  file: string;
  plan: Plan;
  sources: string[];
  inputs: Values;
  /** No run may have it yet. */
  id?: string;
  /** Works in a worktree of its own, on the branch `pawl/RUN`, starting from the files as they are now. By default, as the plan says. */
  worktree?: boolean;
}

/** Returns when the run has come to rest. */
export async function startRun(options: StartOptions): Promise<RunSummary> {
  const { plan } = options;
  const given = resolveFields(plan.inputs, { values: options.inputs }, 'input');
  if (!given.ok) throw problem('invalid-values', given);
  const pipeline = pipelinePath(options.file);
  const envFiles = readEnvFiles(plan, pipeline);
  checkSecrets(plan, envFiles);
  await checkEngine(plan.stages);
  await checkWorkers(plan, options.remote);
  const workspace = findWorkspace(realPath(resolve(dirname(pipeline), plan.root)));
  const { path, repository } = workspace;
  const store = storeOfPipeline(pipeline, plan.root, repository);
  const location = describeLocation(store, path, pipeline, options.sources.map(pipelinePath));
  const inWorktree = options.worktree ?? plan.worktree;
  // The flag also takes a plain folder, and a branch with no commit. The key is there for a branch to merge.
  if (inWorktree && !options.worktree) await checkHasCommit(repository, 'key');

  return withNewRun(store, options.id, async (id, dir) => {
    const coverage = await coverageFor(plan, workspace, envFilePaths(plan, pipeline));
    checkCheckpointNeeds(plan, coverage);
    if (plan.checkpoint.files === 'commit' && repository) await checkBranchFree(id, repository);
    const seed = randomUUID();
    const inputs = new Secrets(plan, sealMarkOf(seed), envFiles.env).seal(given.value);
    const first = async (files: Checkpoints | null, worktree?: Location['worktree']): Promise<Start> => {
      const head = coverage && repository ? await readHead(repository) : null;
      const hasBranch = repository && (inWorktree || plan.checkpoint.files === 'commit');
      const baseBranch = hasBranch && (await currentBranch({ repository, lockFds: [] }));
      const tree = (await files?.snapshot()) ?? null;
      return {
        type: 'run-started',
        id,
        seed,
        keys: { scheme: 2, dir },
        plan,
        inputs,
        location: { ...location, worktree },
        coverage,
        head,
        ...(baseBranch && { baseBranch }),
        tree,
        time: Date.now(),
      };
    };

    if (!inWorktree) {
      await finishOtherRewind(dir, workspace, options.observer);
      const swapped = swappedFilesWarnings(previousRun(dir, workspace), repository?.top ?? path);
      return withWorkspaceLock(
        dir,
        workspace,
        { coverage, sources: untickedSources(options.plan, location.sources) },
        async (locked) =>
          createAndDrive(dir, await first(locked.files), options, (_recorder, body) => body(locked), swapped),
      );
    }
    if (!coverage) throw problem('worktree-without-files');
    // Until the journal names the first snapshot, only this lock keeps `gc` from freeing it.
    const shared = await lockFilesShared(store.dir);
    return holding(shared, async () => {
      // The user's files are only read, so another run may be working among them.
      const reading = { store: store.dir, root: path, coverage, lockFds: [shared.fd], index: dir };
      const event = await withReadersIndex(store.dir, path, dir, async () =>
        first(await openCheckpoints(reading), await planWorktree(id, path, repository)),
      );
      return createAndDrive(dir, event, options, withRunWorkspace);
    });
  });
}

type Start = Recorded<EventOf<'run-started'>>;

/** Null for a run without file checkpoints. */
async function coverageFor(
  { checkpoint, isolation }: Plan,
  { path, repository }: Workspace,
  envFiles: string[],
): Promise<Coverage | null> {
  const { files } = checkpoint;
  if (files === 'commit' && !repository) throw problem('needs-repository');
  if (files === 'none' || (files === 'auto' && !repository)) return null;
  // An env file's values are never stored, even where nobody has told git to ignore it.
  const inside = envFiles.flatMap((file) => [file, realPath(file)]).filter((file) => isInside(path, file));
  const committed = repository && inside.length > 0 ? await committedFiles(path) : undefined;
  const unsaved = new Set(inside.map((file) => portable(path, file)).filter((file) => !committed?.has(file)));
  return excludePaths(withGlobs(await readCoverage(path), checkpoint), [
    ...isolation.link,
    ...isolation.copy,
    ...unsaved,
  ]);
}

async function createAndDrive(
  dir: string,
  event: Start,
  options: RunOptions,
  withWorkspace: typeof withRunWorkspace<RunSummary>,
  swapped: string[] = [],
): Promise<RunSummary> {
  const { workspace } = resolveLocation(dir, event.location);
  const go = (recorder: Recorder): Promise<RunSummary> =>
    withWorkspace(recorder, async (locked) => {
      const warnings = [
        ...swapped,
        ...(await idleGlobWarnings(event.plan, locked.files, event.tree, workspace)),
      ];
      return drive(recorder, locked, { ...options, resumed: false, notices: limits(event), warnings });
    });
  if (options.remote === undefined) return withNewJournal(dir, event, [], options, go);

  const [{ withRemote }, { startShared }] = await Promise.all([
    import('./sharing/connect'),
    import('./sharing/start'),
  ]);
  return withRemote(storeOfRun(dir), options.remote, workspace, (remote) =>
    withNewJournal(
      dir,
      event,
      [{ type: 'run-shared', remote: remote.name, time: event.time }],
      options,
      (recorder) => startShared(recorder, remote, options.signal, () => go(recorder)),
    ),
  );
}

/** `more` are in the first record too, so that the run never exists without them. */
async function withNewJournal(
  dir: string,
  event: Start,
  more: Recorded[],
  options: RunOptions,
  body: (recorder: Recorder) => Promise<RunSummary>,
): Promise<RunSummary> {
  const state = initialState(dir, event);
  for (const each of more) apply(state, each);
  if (options.until !== undefined) checkUntil(state, options.until);
  const recorder = new Recorder(
    state,
    Journal.create<Recorded>(localDisk, dir, [event, ...more]),
    Date.now,
    options.observer,
    awakeMs,
  );
  try {
    return await body(recorder);
  } catch (error) {
    // The run had to exist while its hook ran, so that a kill would leave the `stop` hook pending.
    // One with a worktree stays, as that is where the cause can be looked into.
    if (error instanceof PawlError && error.code === 'start-hook-failed' && !event.location.worktree)
      removeRun(dir);
    throw error;
  } finally {
    recorder.close();
  }
}

/** What this run's checkpoints do not cover, which is said once. */
function limits({ plan, coverage }: EventOf<'run-started'>): string[] {
  if (coverage)
    return [
      ...coverage.nested.map((nested) => `Checkpoints leave out the nested repository ${nested}.`),
      ...(coverage.foreign ?? []).map(
        (folder) =>
          `Checkpoints leave out the folder ${folder}, which belongs to another user and may not be entered.`,
      ),
    ];
  const guarded = [...walkStages(plan.stages)].some(
    ({ stage }) =>
      stage.guard.mode === 'ask' && stage.gate.some(({ evidence }) => deciderOf(evidence.kind) === 'command'),
  );
  return [
    plan.checkpoint.files === 'auto' &&
      'This is not a git repository, so checkpoints hold no files, and a resume restores none.',
    guarded && 'The guard is off, as it needs file checkpoints. Work can change its own checks unseen.',
  ].filter((notice) => notice !== false);
}
