// What a container sees of this machine. A folder keeps its path, so that every path a command is given works.
import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { repositoryAt } from '../../store/find-store';
import { lockFile } from '../../store/layout';

export interface Mount {
  source: string;
  target: string;
  readonly?: true;
}

/** `folder` is the workspace, or its place in a worktree. `linked` is where that worktree's links lead. */
export function sharedFolders(folder: string, runDir: string, linked: string[]): Mount[] {
  const repository = repositoryAt(folder);
  // Git needs the whole work tree, and a worktree's `.git` only points into the repository.
  const forGit = repository ? [repository.top, repository.gitDir, repository.commonDir] : [];
  // A step looks at the run's lock to see whether its owner lives.
  const paths = [
    ...new Set([folder, ...forGit, runDir, dirname(lockFile(runDir)), ...linked.filter(existsSync)]),
  ];
  return paths
    .filter((path) => !paths.some((outer) => path.startsWith(outer + sep)))
    .map((path) => ({ source: path, target: path }));
}

/** Both engines read `--mount` as a line of CSV, whereas `--volume` has no way to quote a colon. */
export function mountOption({ source, target, readonly }: Mount): string {
  const fields = [`source=${source}`, `target=${target}`].map((field) => `"${field.replaceAll('"', '""')}"`);
  return `--mount=type=bind,${fields.join(',')}${readonly ? ',readonly' : ''}`;
}
