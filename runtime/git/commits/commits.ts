// A stage's commit in the user's repository, and those that keep other people's changes out of it.

import type { Commit, Span } from '../../core/event-fields';
import { askGit, type Git, gitLine, runGit } from '../plumbing/run-git';
import { compare, type Files, listFiles, type TreeChange } from '../plumbing/trees';
import { usersGit } from '../repository/branches';
import { type Committer, checkpointsGit, treeWith } from './commit-trees';
import { committable } from './committable';
import { renamedTo } from './renames';

export interface NewCommit extends Commit {
  stage: string;
  time: number;
}

/** A path as a stage found it, and as it left it. */
interface Edit {
  found: TreeChange;
  left: TreeChange;
}

/** `parent` with a stage's changes. The same arguments give the same commit. It moves no branch. */
export async function makeCommit(
  committer: Committer,
  parent: string | null,
  commit: NewCommit,
  warn: (message: string) => void,
): Promise<string | null> {
  const git = usersGit(committer);
  const stage = commit.stage.replace(/\p{Cc}/gu, ' ');
  const [first] = commit.spans ?? [];
  const [all, final, tip, base, author] = await Promise.all([
    editsOf(checkpointsGit(committer), commit.spans ?? [commit]),
    listFiles(checkpointsGit(committer), commit.to),
    listFiles(git, parent, committer.root),
    parent && gitLine(git, ['rev-parse', `${parent}^{tree}`]),
    authorAt(git, commit.time),
  ]);
  const settled = await settledPaths(checkpointsGit(committer), commit);
  const warnOfStage = (message: string): void => warn(`Stage ${stage} ${message}`);
  const missing = [...all].flatMap(([path, { left }]) =>
    left.kind === 'deleted' || final.has(path) ? [] : path,
  );
  const renamed = await renamedTo(checkpointsGit(committer), commit, missing, warnOfStage);
  const untracked = new Set(commit.tracking?.removed);
  const paths = [...new Set([...all.keys(), ...settled, ...renamed])].filter((path) => !untracked.has(path));
  const allowed = await committable(committer, { paths, final, tip }, warnOfStage);
  const edits = allowed.flatMap((path) => all.get(path) ?? []);
  const left = edits.map((edit) => edit.left);

  // Nothing was built on a file that the stage only removed, and it may be one that its owner would never commit.
  const found = edits.flatMap((edit) =>
    edit.left.kind === 'deleted' || holds(tip, edit.found) ? [] : edit.found,
  );
  const earlier = first ? await uncommitted(committer, base, tip, found, first.from) : [];
  const before = await treeWith(committer, base, earlier, final);
  const tracked = await trackingChanges(checkpointsGit(committer), commit);
  const own = await treeWith(committer, before, [...left, ...tracked], final);
  if (own === before && settled.size + renamed.length === 0) return parent;
  const later = [
    ...left.filter((change) => !holds(final, change)).map(({ path }) => path),
    ...allowed.filter((path) => !all.has(path)),
  ].map((path) => final.get(path) ?? gone(path));
  const after = await treeWith(committer, own, later, final);

  const steps = [
    [before, `Changes made before ${stage}\n\nThe stage found these uncommitted, and built on them.`],
    [own, `${commit.message.replaceAll('\0', '').trim() || stage}\n\nPawl-Stage: ${stage}`],
    [after, `Changes made after ${stage}\n\nThese were made to the stage's files before it passed.`],
  ] as const;
  let [head, headTree] = [parent, base];
  for (const [tree, message] of steps) {
    if (!tree || tree === headTree) continue;
    const args = ['commit-tree', '--no-gpg-sign', ...(head ? ['-p', head] : []), tree];
    head = (await runGit(author, args, Buffer.from(`${message}\n`))).toString().trim();
    headTree = tree;
  }
  return head;
}

async function trackingChanges(checkpoints: Git, { tracking }: Commit): Promise<TreeChange[]> {
  if (!tracking) return [];
  const files = await listFiles(checkpoints, tracking.tree);
  return [...tracking.added.flatMap((path) => files.get(path) ?? []), ...tracking.removed.map(gone)];
}

/** The paths in which a person's version stands for the changes of a `once` effect. */
async function settledPaths(checkpoints: Git, { settled }: Commit): Promise<Set<string>> {
  if (!settled) return new Set();
  const changed = new Set((await compare(checkpoints, settled.from, settled.to)).map(({ path }) => path));
  return new Set(settled.paths.filter((path) => changed.has(path)));
}

/** The paths that the spans changed, but for those that end as they began. */
async function editsOf(checkpoints: Git, spans: Span[]): Promise<Map<string, Edit>> {
  const edits = new Map<string, Edit>();
  for (const { from, to } of spans) {
    const [forward, back] = await Promise.all([
      compare(checkpoints, from, to),
      compare(checkpoints, to, from),
    ]);
    const origins = new Map(back.map((change) => [change.path, change]));
    for (const left of forward) {
      const found = edits.get(left.path)?.found ?? origins.get(left.path) ?? gone(left.path);
      edits.set(left.path, { found, left });
    }
  }
  return new Map([...edits].filter(([, { found, left }]) => !isSame(found, left)));
}

/**
 * Which of these files git would have called changed in the checkpoint `tree`. Other bytes than the branch's are
 * not enough, since filters and line endings come between the two.
 */
async function uncommitted(
  committer: Committer,
  base: string | null,
  tip: Files,
  found: TreeChange[],
  tree: string,
): Promise<TreeChange[]> {
  const onBoth = found.filter(({ path, kind }) => kind !== 'deleted' && tip.has(path));
  if (onBoth.length === 0) return found;
  const added = await treeWith(committer, base, onBoth, await listFiles(checkpointsGit(committer), tree), {
    latest: false,
  });
  const files = await listFiles(usersGit(committer), added, committer.root);
  return found.filter(
    ({ path, kind }) => kind === 'deleted' || !tip.has(path) || !holds(tip, files.get(path) ?? gone(path)),
  );
}

export function gone(path: string): TreeChange {
  return { path, kind: 'deleted', mode: '', object: '' };
}

function isSame(one: TreeChange, other: TreeChange): boolean {
  if (one.kind === 'deleted' || other.kind === 'deleted') return one.kind === other.kind;
  return one.mode === other.mode && one.object === other.object;
}

export function holds(files: Files, change: TreeChange): boolean {
  return isSame(files.get(change.path) ?? gone(change.path), change);
}

/** With the user's own name and address, where they have set them. */
export async function authorAt(git: Git, time: number): Promise<Git> {
  const [name, email] = await Promise.all(
    ['name', 'email'].map((key) => askGit(git, ['config', `user.${key}`])),
  );
  const date = `${Math.floor(time / 1000)} +0000`;
  return {
    ...git,
    settings: { ...git.settings, 'user.name': name || 'Pawl', 'user.email': email || 'pawl@localhost' },
    variables: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  };
}
