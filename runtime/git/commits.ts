// Commits on a branch of Pawl's own in the user's repository. Their index, head and hooks take no part.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isolatedGit } from './object-store';
import { joinFields } from './paths';
import type { Repository } from './repository';
import { applyChanges } from './restore';
import { askGit, type Git, gitLine, runGit } from './run-git';
import { compare, type TreeId } from './trees';

export interface Committer {
  store: string;
  repository: Repository;
  /** The workspace's path inside the repository. */
  root: string;
  /** Locks for git to hold, in case it outlives its caller. */
  lockFds: number[];
}

export interface NewCommit {
  stage: string;
  message: string;
  from: TreeId;
  to: TreeId;
  time: number;
}

const TRAILER = 'Pawl-Stage';

function usersGit({ repository, lockFds }: Committer): Git {
  const settings = {
    'core.hooksPath': '/dev/null',
    'core.splitIndex': 'false',
    'core.sparseCheckout': 'false',
  };
  return { cwd: repository.top, lockFds, settings: { ...settings, 'core.fsync': 'committed' } };
}

export async function findCommit(committer: Committer, name: string): Promise<string | null> {
  return (
    (await askGit(usersGit(committer), ['rev-parse', '--quiet', '--verify', `${name}^{commit}`])) ?? null
  );
}

/** `parent` with the changes from one checkpoint to another. The same arguments give the same commit. */
export async function makeCommit(
  committer: Committer,
  parent: string | null,
  commit: NewCommit,
): Promise<string> {
  const git = usersGit(committer);
  const tree = await treeWithChanges(committer, parent, commit);
  if (parent && tree === (await gitLine(git, ['rev-parse', `${parent}^{tree}`]))) return parent;
  const stage = commit.stage.replace(/\p{Cc}/gu, ' ');
  const message = `${commit.message.replaceAll('\0', '').trim() || stage}\n\n${TRAILER}: ${stage}\n`;
  const date = `${Math.floor(commit.time / 1000)} +0000`;
  const author: Git = {
    ...git,
    settings: { ...git.settings, ...(await identity(git)) },
    variables: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  };
  const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  return (await runGit(author, args, Buffer.from(message))).toString().trim();
}

/** The changed files go through the repository's own filters and line endings, as `git add` would take them. */
async function treeWithChanges(
  committer: Committer,
  parent: string | null,
  { from, to }: NewCommit,
): Promise<string> {
  const { store, repository, root, lockFds } = committer;
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-commit-'));
  try {
    const [top, folder] = [join(scratch, 'files'), join(scratch, 'files', root)];
    mkdirSync(folder, { recursive: true });
    const checkpoints = { ...isolatedGit(join(store, 'files.git'), folder), lockFds };
    const changes = await compare(checkpoints, from, to);
    const written = changes.filter(({ kind }) => kind !== 'deleted');
    await applyChanges(checkpoints, written);

    const variables = {
      GIT_DIR: repository.gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: join(scratch, 'index'),
    };
    const git = { ...usersGit(committer), cwd: top, variables };
    const paths = (some: typeof changes): Buffer =>
      joinFields(some.map(({ path }) => (root ? `${root}/${path}` : path)));
    await runGit(git, ['read-tree', parent ?? '--empty']);
    await runGit(
      git,
      ['update-index', '--force-remove', '-z', '--stdin'],
      paths(changes.filter(({ kind }) => kind === 'deleted')),
    );
    await runGit(git, ['update-index', '--add', '--replace', '-z', '--stdin'], paths(written));
    return await gitLine(git, ['write-tree']);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The user's own, where they have set one. */
async function identity(git: Git): Promise<Record<string, string>> {
  const [name, email] = await Promise.all(
    ['name', 'email'].map((key) => askGit(git, ['config', `user.${key}`])),
  );
  return { 'user.name': name || 'Pawl', 'user.email': email || 'pawl@localhost' };
}

/** Null deletes it, for a repository that had no commit. */
export async function setBranch(committer: Committer, branch: string, commit: string | null): Promise<void> {
  const ref = `refs/heads/${branch}`;
  // Only the run's owner writes this ref, so a lock on it is what a killed git left.
  rmSync(join(committer.repository.commonDir, `${ref}.lock`), { force: true });
  await runGit(usersGit(committer), [
    'update-ref',
    ...(commit ? ['--create-reflog', '-m', 'pawl', ref, commit] : ['-d', ref]),
  ]);
}

export async function isPawlsCommit(committer: Committer, commit: string): Promise<boolean> {
  return (await gitLine(usersGit(committer), ['cat-file', 'commit', commit])).includes(`\n${TRAILER}: `);
}

/** Whether any work tree of the repository has the branch checked out. */
export async function isCheckedOut(committer: Committer, branch: string): Promise<boolean> {
  const list = await gitLine(usersGit(committer), ['worktree', 'list', '--porcelain']);
  return list.split('\n').includes(`branch refs/heads/${branch}`);
}

/** For a worktree of Pawl's own, whose branch has moved under it. The files stay. */
export async function resetIndex(committer: Committer): Promise<void> {
  const git = usersGit(committer);
  rmSync(join(committer.repository.gitDir, 'index.lock'), { force: true });
  await runGit(git, (await findCommit(committer, 'HEAD')) ? ['reset', '--quiet'] : ['read-tree', '--empty']);
}
