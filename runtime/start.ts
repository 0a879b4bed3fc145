// Starts a new run.
import { randomUUID } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { resolveFields } from '../compiler/fields';
import type { Plan, Values } from '../compiler/plan';
import { type Claim, findWorkspace, withClaim } from './claim';
import { begin } from './core/apply';
import { markOf } from './core/effects';
import type { EventOf, Recorded } from './core/events';
import { withNewRun } from './creation';
import { PawlError, problem } from './errors';
import { checkFitness, checkSecrets } from './fitness';
import { pipelinePath } from './reading/runs';
import { Recorder } from './recorder';
import { settleWorkspace } from './rewind';
import { Secrets } from './secrets/secrets';
import { checkUntil } from './stages';
import { localDisk } from './store/disk';
import { Journal } from './store/journal';
import { realPath, storeOfPipeline } from './store/locate';
import { describeLocation } from './store/location';
import { removeRun } from './store/removal';
import type { RunSummary } from './summary';
import { drive, type RunOptions } from './tenure';
import { readCoverage } from './workspace/coverage';
import { readHead } from './workspace/repository';

export interface StartOptions extends RunOptions {
  /** The pipeline's file, its plan, and every file that the plan was compiled from. */
  file: string;
  plan: Plan;
  sources: string[];
  inputs: Values;
  /** No run may have it yet. */
  id?: string;
}

/** Returns when the run has come to rest. */
export async function startRun(options: StartOptions): Promise<RunSummary> {
  const { plan } = options;
  const given = resolveFields(plan.inputs, { values: options.inputs }, 'input');
  if (!given.ok) throw problem('invalid-values', given);
  checkSecrets(plan);
  const pipeline = pipelinePath(options.file);
  const workspace = findWorkspace(realPath(resolve(dirname(pipeline), plan.root)));
  const { path, repository } = workspace;
  const store = storeOfPipeline(pipeline, plan.root, repository);
  const location = describeLocation(store, path, pipeline, options.sources.map(pipelinePath));

  return withNewRun(store, options.id, async (id, dir) => {
    await settleWorkspace(dir, workspace, options.observer);
    const { files } = plan.checkpoint;
    const coverage =
      files === 'snapshot' || (files === 'auto' && repository) ? await readCoverage(path) : null;
    checkFitness(plan, coverage);
    return withClaim(dir, workspace, { coverage, sources: location.sources }, async (claim) => {
      const seed = randomUUID();
      const inputs = new Secrets(plan, markOf(seed)).seal(given.value);
      const head = coverage && repository ? await readHead(repository) : null;
      const tree = (await claim.files?.snapshot()) ?? null;
      const time = Date.now();
      return launch(
        dir,
        claim,
        { type: 'run-started', id, seed, plan, inputs, location, coverage, head, tree, time },
        options,
      );
    });
  });
}

async function launch(
  dir: string,
  claim: Claim,
  event: Recorded<EventOf<'run-started'>>,
  options: RunOptions,
): Promise<RunSummary> {
  const state = begin(dir, event);
  if (options.until !== undefined) checkUntil(state, options.until);
  const recorder = new Recorder(
    state,
    Journal.create<Recorded>(localDisk, dir, [event]),
    Date.now,
    options.observer,
  );
  try {
    return await drive(recorder, claim, { ...options, resumed: false, notices: limits(event) });
  } catch (error) {
    // The run had to exist while its hook ran, so that a kill would leave the `stop` hook owing.
    if (error instanceof PawlError && error.code === 'start-hook-failed') removeRun(dir);
    throw error;
  } finally {
    recorder.close();
  }
}

/** What this run's checkpoints do not cover, which is said once. */
function limits({ plan, coverage }: EventOf<'run-started'>): string[] {
  if (coverage)
    return coverage.nested.map((nested) => `Checkpoints leave out the nested repository ${nested}.`);
  return plan.checkpoint.files === 'auto'
    ? ['This is not a git repository, so checkpoints hold no files, and a resume restores none.']
    : [];
}
