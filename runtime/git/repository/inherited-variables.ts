// The GIT_ variables of a run's commands. A run that a git hook starts inherits those that name the hook's index.
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import { unescapeBytes } from '../../system/byte-escapes';
import { readGlobalExcludes } from '../coverage/covered-files';
import { ruleForPath } from '../coverage/ignore-rules';
import { findRepository, type Repository } from './repository';

type Environment = Record<string, string>;

/** Those of `git rev-parse --local-env-vars`, less the two that carry settings, which git hands to submodules too. */
const LOCAL =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|CONFIG|DIR|GRAFT_FILE|IMPLICIT_WORK_TREE|INDEX_FILE|INTERNAL_SUPER_PREFIX|NO_REPLACE_OBJECTS|OBJECT_DIRECTORY|PREFIX|QUARANTINE_PATH|REPLACE_REF_BASE|SHALLOW_FILE|WORK_TREE)$/;

/**
 * A worktree has its own head and index. With the hook's variables, git would write to the user's from there.
 * `root` is the workspace's folder in it.
 */
export async function forWorktree(
  environment: Environment,
  root: string,
  { link, copy }: Plan['isolation'],
): Promise<Environment> {
  const own = Object.fromEntries(Object.entries(environment).filter(([name]) => !LOCAL.test(name)));
  const repository = link.length + copy.length > 0 ? findRepository(root) : undefined;
  if (!repository || repository.gitDir === repository.commonDir) return own;
  const paths = [...link, ...copy].map((path) =>
    relative(repository.top, join(root, path)).replaceAll(sep, '/'),
  );
  const count = Number(own.GIT_CONFIG_COUNT || 0);
  return {
    ...own,
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: `includeIf.gitdir:**/worktrees/${basename(repository.gitDir)}.path`,
    [`GIT_CONFIG_VALUE_${count}`]: await settingsThatIgnore(repository, paths),
  };
}

/**
 * A rule such as `node_modules/` does not match a link, so the work's own `git add -A` would take it.
 * `info/exclude` cannot help, since the user's checkout shares it.
 */
async function settingsThatIgnore({ top, gitDir }: Repository, paths: string[]): Promise<string> {
  const [rules, settings] = [join(gitDir, 'pawl-exclude'), join(gitDir, 'pawl-config')];
  const lines = [await readGlobalExcludes(top), ...paths.map(ruleForPath), ''];
  writeFileSync(rules, unescapeBytes(lines.join('\n')));
  const quoted = rules.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  writeFileSync(settings, `[core]\nexcludesFile = "${quoted}"\n`);
  return settings;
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
