// What tools need to know of runs before they start a command, and the waiting that no command offers.
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRewinding } from '../../runtime/reading/rewinds';
import {
  catalog,
  findRun,
  pipelinePath,
  RunFollower,
  readRun,
  unlessRefused,
} from '../../runtime/reading/runs';
import { locateStore, storeOfPipeline } from '../../runtime/store/find-store';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { compileFile, isFolder, pipelineFile } from '../pipelines/load';

const POLL_MS = 250;

export interface NamedRun {
  run?: string;
  folder?: string;
}

/** The folder of the run that a call names, or else of the latest. */
export function runFolder({ run, folder = '.' }: NamedRun): string | undefined {
  const from = resolve(folder);
  return isFolder(from) ? unlessRefused(() => findRun(locateStore(from), run, from)) : undefined;
}

/** Like `runFolder`, for a read-only tool: its command would finish an interrupted rewind, which restores files. */
export function runFolderToRead(named: NamedRun): string | undefined {
  const dir = runFolder(named);
  if (dir === undefined || !unlessRefused(() => isRewinding(dir))) return dir;
  const id = basename(dir);
  throw new Error(
    `A rewind of run ${id} is unfinished, and finishing it changes files. Ask the user to run "pawl status ${id}".`,
  );
}

/** The pipeline's latest run that is running, or waits for a person. */
export function liveRunOf(context: Context, path: string): RunSummary | undefined {
  const file = pipelineFile(context, path, 'run');
  const { plan } = compileFile(file);
  if (plan === null) return undefined;
  const wanted = pipelinePath(file);
  for (const { dir, pipeline } of catalog(storeOfPipeline(file, plan.root))) {
    const run = pipeline === wanted ? unlessRefused(() => readRun(dir)) : undefined;
    if (run?.status === 'running' || run?.status === 'waiting') return run;
  }
  return undefined;
}

/** Resolves once the run is at rest, has a new request for a person, or the time is up. */
export async function waitForRest(dir: string, seconds: number, signal: AbortSignal): Promise<void> {
  const follower = new RunFollower(dir);
  const deadline = performance.now() + seconds * 1000;
  let run = unlessRefused(() => follower.read());
  const known = new Set(run?.waiting.map(({ id }) => id));
  while (
    run?.status === 'running' &&
    run.waiting.every(({ id }) => known.has(id)) &&
    performance.now() < deadline
  ) {
    await sleep(POLL_MS, undefined, { signal });
    run = unlessRefused(() => follower.read());
  }
}
