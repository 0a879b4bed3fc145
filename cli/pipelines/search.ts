// Finds the files that are named like pipelines.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../runtime/errors';
import { GitError, runGitSync } from '../../runtime/git/run-git';
import { refusal } from '../failure';

const PIPELINE = /(^|\.)pipeline\.ya?ml$/i;

/** A deep search leaves out hidden folders, `node_modules`, links to folders, and what git ignores. */
export function findPipelines(folder: string, { deep }: { deep: boolean }): string[] {
  const ignored = deep ? ignoredIn(folder) : new Set<string>();
  const walk = (parent: string): string[] =>
    readdirSync(parent, { withFileTypes: true }).flatMap((entry) => {
      const path = join(parent, entry.name);
      if (ignored.has(path)) return [];
      if (!entry.isDirectory()) return PIPELINE.test(entry.name) ? [path] : [];
      return deep && entry.name !== 'node_modules' && !entry.name.startsWith('.') ? walk(path) : [];
    });
  try {
    return walk(folder).sort();
  } catch (error) {
    throw refusal('unreadable-file', `Cannot search for pipelines: ${messageOf(error)}`);
  }
}

/** The paths in a folder that git ignores. None if git fails, or if the folder itself is ignored. */
function ignoredIn(folder: string): Set<string> {
  try {
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    const paths = runGitSync({ cwd: folder }, args).split('\0');
    return new Set(paths.map((path) => join(folder, path.replace(/\/$/, ''))));
  } catch (error) {
    if (error instanceof GitError) return new Set();
    throw error;
  }
}
