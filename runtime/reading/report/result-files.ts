// The files that a run's result changes: those of its branch, or else those that its stages' work changed.
import { isProcess, kindOf } from '../../../compiler/kinds';
import { momentsUpTo } from '../../core/apply/timeline';
import { branchOf, recordedHead } from '../../core/decide/commits';
import type { Span } from '../../core/event-fields';
import type { Recorded } from '../../core/events';
import type { State } from '../../core/state';
import { compareAll, gitOf, storedTrees } from '../../git/checkpoints/diff';
import { diffstat, type FileStat } from '../../git/checkpoints/diffstat';
import { onlyIncluded } from '../../git/coverage/covered-files';
import { gitLine } from '../../git/plumbing/run-git';
import { findCommit, usersGit } from '../../git/repository/branches';
import { repositoryAt } from '../../store/find-store';
import { storeOfRun } from '../../store/layout';
import { resolveLocation } from '../../store/run-location';
import { ignoredAmong } from '../ignored';

export interface ResultFiles {
  /** A branch's paths start at the top of the repository, and a checkpoint's in the workspace. */
  source: 'branch' | 'checkpoints';
  files: FileStat[];
  /** Whether the branch is now at another commit than the run's last. */
  moved: boolean;
}

/** Hears a journal, and keeps the files before and after each piece of work. A person's edits lie between those. */
export class WorkSpans {
  readonly #spans = new Map<number, Span & { stage: string }>();

  readonly hear = (event: Recorded, { progress, length }: State): void => {
    if (event.type !== 'work-finished' || !event.tree) return;
    const node = progress.byPath.get(event.stage);
    if (node?.attempt?.base && isProcess(kindOf(node.stage)))
      this.#spans.set(length - 1, { stage: node.path, from: node.attempt.base, to: event.tree });
  };

  /** The paths that each stage changed, less what a rewind undid. A stage is absent if nothing shows that. */
  async pathsByStage({ dir, tip }: State): Promise<Map<string, Set<string>>> {
    const spans = momentsUpTo(tip).flatMap(({ position }) => this.#spans.get(position) ?? []);
    const changes = await compareAll(storeOfRun(dir), spans);
    const paths = new Map<string, Set<string>>();
    for (const [index, { stage }] of spans.entries()) {
      const own = changes[index]?.map(({ path }) => path);
      if (own) paths.set(stage, new Set([...(paths.get(stage) ?? []), ...own]));
    }
    return paths;
  }
}

/** Null where neither the commits nor the checkpoints are to be had. */
export async function resultFiles(state: State, worked: Set<string>): Promise<ResultFiles | null> {
  return (await branchFiles(state)) ?? (await checkpointFiles(state, worked));
}

async function branchFiles(state: State): Promise<ResultFiles | null> {
  const repository = state.branch && repositoryAt(resolveLocation(state.dir, state.location).workspace);
  const head = recordedHead(state);
  if (!repository || !head) return null;
  const held = { repository, lockFds: [] };
  const base = state.branch?.base ?? null;
  const [to, from, tip] = await Promise.all([
    findCommit(held, head),
    base ? findCommit(held, base) : gitLine(usersGit(held), ['hash-object', '-t', 'tree', '--stdin']),
    findCommit(held, `refs/heads/${branchOf(state.id)}`),
  ]);
  if (!to || !from) return null;
  const files = await diffstat(usersGit(held), from, to, true);
  return { source: 'branch', files, moved: tip !== null && tip !== to };
}

async function checkpointFiles(state: State, worked: Set<string>): Promise<ResultFiles | null> {
  const store = storeOfRun(state.dir);
  const [from, to] = [state.checkpoints[0]?.tree, state.progress.workspace.tree];
  if (!from || !to) return null;
  const stored = await storedTrees(store, [from, to]);
  if (!stored.has(from) || !stored.has(to)) return null;
  // A rename could pair a stage's file with a person's.
  const files = (await diffstat(gitOf(store), from, to, false)).filter(({ path }) => worked.has(path));
  const paths = files.map(({ path }) => path);
  const changes = paths.map((path) => ({ path, kind: 'modified' as const }));
  const hidden = new Set([
    ...(await ignoredAmong(state, store, [to], changes)),
    ...(state.coverage ? await onlyIncluded(state.coverage, paths) : []),
  ]);
  return { source: 'checkpoints', files: files.filter(({ path }) => !hidden.has(path)), moved: false };
}
