// Completion candidates that come from the store or a pipeline: runs, stages and presets.
import { homedir } from 'node:os';
import type { Stage } from '../../compiler/plan';
import { PRESETS } from '../../compiler/presets';
import { catalog } from '../../runtime/reading/catalog';
import { readRun } from '../../runtime/reading/runs';
import { locateStore } from '../../runtime/store/find-store';
import { namedRun } from '../arguments/find-run';
import { compileFile, isFolder } from '../pipelines/load';
import { findPipelines } from '../pipelines/search';
import type { Candidate, Position } from './position';

function pathsOf(stages: Stage[]): string[] {
  return stages.flatMap(({ id, work }) => [
    id,
    ...pathsOf(work?.kind === 'group' ? work.stages : []).map((path) => `${id}/${path}`),
  ]);
}

/** Expands `~`, which the shell has not done for a line that is being completed. */
function fromHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

const SOURCES = {
  presets: () => Object.keys(PRESETS),
  runs: () => catalog(locateStore(process.cwd())).map(({ id }) => id),
  stages: ([run]) => readRun(namedRun(run)).stages.map(({ id }) => id),
  'planned stages': ([typed = '.']) => {
    const path = fromHome(typed);
    const files = isFolder(path) ? findPipelines(path, { deep: false }) : [path];
    return files.flatMap((file) => pathsOf(compileFile(file).plan?.stages ?? []));
  },
} satisfies Record<string, (args: string[]) => string[]>;

export function lookUp(source: keyof typeof SOURCES, { folders, args }: Position): Candidate[] {
  try {
    for (const folder of folders) process.chdir(fromHome(folder));
    return [...new Set(SOURCES[source](args))].map((word) => ({ word }));
  } catch {
    // Completion stays silent on errors. Running the command will report them.
    return [];
  }
}
