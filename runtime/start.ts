// Starts a new run.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { resolveFields } from '../compiler/fields';
import type { Plan, Values } from '../compiler/plan';
import { findWorkspace, withClaim } from './claim';
import { begin } from './core/apply';
import type { EventOf, Recorded } from './core/events';
import { problem, storeError } from './errors';
import { checkFitness } from './fitness';
import { tryLocked } from './ownership';
import { pipelinePath } from './reading/runs';
import { Recorder } from './recorder';
import { localDisk } from './store/disk';
import { Journal } from './store/journal';
import { runsFolder } from './store/layout';
import { createStore, realPath, storeOfPipeline } from './store/locate';
import { describeLocation } from './store/location';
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
}

/** Returns when the run has come to rest. */
export async function startRun(options: StartOptions): Promise<RunSummary> {
  const { plan, observer } = options;
  const inputs = resolveFields(plan.inputs, { values: options.inputs }, 'input');
  if (!inputs.ok) throw problem('invalid-values', inputs);
  const pipeline = pipelinePath(options.file);
  const workspace = findWorkspace(realPath(resolve(dirname(pipeline), plan.root)));
  const { path, repository } = workspace;
  const store = storeOfPipeline(pipeline, plan.root, repository);

  const create = async (id: string, dir: string): Promise<RunSummary> => {
    const { files } = plan.checkpoint;
    const coverage =
      files === 'snapshot' || (files === 'auto' && repository) ? await readCoverage(path) : null;
    checkFitness(plan, coverage);
    return withClaim(dir, workspace, coverage, async (claim) => {
      const event: Recorded<EventOf<'run-started'>> = {
        type: 'run-started',
        id,
        plan,
        inputs: inputs.value,
        location: describeLocation(store, path, pipeline, options.sources.map(pipelinePath)),
        coverage,
        head: coverage && repository ? await readHead(repository) : null,
        tree: (await claim.files?.snapshot()) ?? null,
        time: Date.now(),
      };
      const journal = Journal.create<Recorded>(localDisk, dir, [event]);
      const recorder = new Recorder(begin(dir, event), journal, Date.now, observer);
      const notices =
        coverage?.nested.map((nested) => `Checkpoints leave out the nested repository ${nested}.`) ?? [];
      if (!coverage && files === 'auto') {
        notices.push(
          'This is not a git repository, so checkpoints hold no files, and a resume restores none.',
        );
      }
      try {
        return await drive(recorder, claim, { ...options, resumed: false, notices });
      } finally {
        recorder.close();
      }
    });
  };

  try {
    createStore(store);
  } catch (error) {
    throw storeError(error, store.dir);
  }
  for (;;) {
    const id = newId();
    const dir = join(runsFolder(store.dir), id);
    const summary = await tryLocked(dir, async () => (existsSync(dir) ? undefined : create(id, dir)));
    if (summary) return summary;
  }
}

/** Today's date, and five characters that are hard to misread. */
function newId(): string {
  const alphabet = '23456789abcdefghjkmnpqrstuvwxyz';
  const suffix = Array.from({ length: 5 }, () => alphabet[randomInt(alphabet.length)]).join('');
  return `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${suffix}`;
}
