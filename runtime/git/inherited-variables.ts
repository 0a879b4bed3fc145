// Git tells its hooks which repository and index they are for in variables, which a run started there inherits.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { findRepository } from './repository';

type Environment = Record<string, string>;

/** Those of `git rev-parse --local-env-vars`, less the two that carry settings, which git hands to submodules too. */
const LOCAL =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|CONFIG|DIR|GRAFT_FILE|IMPLICIT_WORK_TREE|INDEX_FILE|INTERNAL_SUPER_PREFIX|NO_REPLACE_OBJECTS|OBJECT_DIRECTORY|PREFIX|QUARANTINE_PATH|REPLACE_REF_BASE|SHALLOW_FILE|WORK_TREE)$/;

/** A worktree has its own head and index. With these variables, git would write to the user's from there. */
export function forWorktree(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !LOCAL.test(name)));
}

/** Commands in the workspace see the index that is being committed, whatever folder they start in. */
export function forWorkspace(environment: Environment, workspace: string): Environment {
  const { GIT_DIR, GIT_WORK_TREE, ...others } = environment;
  const repository = GIT_DIR || GIT_WORK_TREE ? findRepository(workspace) : undefined;
  const names = (path: string | undefined, folder: string): boolean =>
    !path || (existsSync(path) && realpathSync.native(resolve(path)) === folder);
  // They may be relative, and GIT_DIR alone makes any folder the top of the work tree. Git finds both unaided.
  return repository && names(GIT_DIR, repository.gitDir) && names(GIT_WORK_TREE, repository.top)
    ? others
    : environment;
}
