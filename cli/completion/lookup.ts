// Completion candidates that come from the store, a pipeline or the manual: runs, stages, presets and pages.

import { homedir } from 'node:os';
import { doneBy } from '../../compiler/kinds';
import type { Stage } from '../../compiler/plan';
import { PRESETS } from '../../compiler/presets';
import { walkStages } from '../../compiler/stage-walk';
import { runGitSync } from '../../runtime/git/plumbing/run-git';
import { catalog, readRun } from '../../runtime/reading/runs';
import { locateStore } from '../../runtime/store/find-store';
import { namedRun } from '../arguments/find-run';
import { pageNames } from '../manual';
import { compileFile, findPipelines, isFolder } from '../pipelines/load';
import type { Candidate, Position } from './position';

/** A stage inside an instance is left out, since only a run knows its path. */
function pathsOf(stages: Stage[]): string[] {
  const all = [...walkStages(stages)];
  const loops = all.filter(({ stage }) => doneBy(stage) === 'instances').map(({ path }) => `${path}/`);
  return all.map(({ path }) => path).filter((path) => !loops.some((loop) => path.startsWith(loop)));
}

/** Expands `~`, which the shell has not done for a line that is being completed. */
function fromHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

const SOURCES = {
  pages: pageNames,
  presets: () => Object.keys(PRESETS),
  revisions: () => {
    const refs = ['refs/heads', 'refs/remotes', 'refs/tags'];
    const names = runGitSync({ cwd: '.' }, ['for-each-ref', '--format=%(refname:lstrip=2)', ...refs]);
    return ['HEAD', ...names.split('\n').filter(Boolean)];
  },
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
