// Warns of `protect` globs that cover no file when a run starts.

import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import { quote } from '../../../compiler/reporting/wording';
import { walkStages } from '../../../compiler/stage-walk';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { isExemption, protectedBy, segmentsOf } from '../../git/plumbing/globs';

/** How many ignored files are looked at. It decides only the wording. */
const MOST_ENTRIES = 20_000;

export async function idleGlobWarnings(
  plan: Plan,
  files: Checkpoints | null,
  tree: string | null,
  workspace: string,
): Promise<string[]> {
  const stages = Array.from(walkStages(plan.stages), ({ stage }) => stage);
  const globs = new Set(stages.flatMap(({ protect }) => protect));
  // What an expression will give is not known yet.
  for (const written of stages.flatMap(({ protectTemplates = {} }) => Object.keys(protectTemplates)))
    globs.delete(written);
  if (!files || !tree || globs.size === 0) return [];
  const paths = await files.paths(tree);
  return [...globs].flatMap((glob) => {
    const covers = protectedBy([glob]);
    if (isExemption(glob) || paths.some(covers)) return [];
    const ignored = findOnDisk(workspace, glob, covers);
    return ignored === undefined
      ? `"protect" has ${quote(glob)}, which covers no file yet. It holds for files that are added later. If it is meant for files that are here now, correct it.`
      : `"protect" has ${quote(glob)}, which covers only files that checkpoints leave out, such as ${ignored}. Pawl cannot see a change to those. If git ignores them, list them under "checkpoint.include".`;
  });
}

function findOnDisk(root: string, glob: string, covers: (path: string) => boolean): string | undefined {
  const segments = segmentsOf(glob);
  const wild = segments.findIndex((segment) => /[*?[{(\\]/.test(segment));
  const plain = wild < 0 ? segments : segments.slice(0, wild);
  const folders: string[][] = [[]];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, ...folder))) {
      if (entry.name === '.git' || (plain[folder.length] ?? entry.name) !== entry.name) continue;
      if (++seen > MOST_ENTRIES) return undefined;
      const path = [...folder, entry.name];
      if (entry.isDirectory()) folders.push(path);
      else if (covers(path.join('/'))) return path.join('/');
    }
  }
  return undefined;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
