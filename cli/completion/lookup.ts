// Finds the names that only the store or a pipeline knows. It writes nothing.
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

/** The shell passes words on as they were typed. */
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
    // The line is half typed. The command itself will say what is wrong with it.
    return [];
  }
}
