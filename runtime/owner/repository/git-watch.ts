// Notices the commits and stash entries that work makes. No restore takes those back, so the user is told of them.
import { basename, join } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import { branchOf } from '../../core/decide/commits';
import type { EventOf } from '../../core/events';
import { gitUses, undoneGitUses } from '../../core/git-use';
import { type State, stageAt } from '../../core/state';
import { branchesWith, checkedOutBranches, currentBranch, findCommit } from '../../git/repository/branches';
import {
  commitsMade,
  movedAfter,
  type ReflogEntry,
  readReflog,
  STASH,
  stampOf,
} from '../../git/repository/reflog';
import type { Repository } from '../../git/repository/repository';
import { syncObjects, syncRefs } from '../../git/repository/unsynced';
import { fileStamp } from '../../git/worktrees/nested-repositories';
import { lastActive } from '../../runner/processes/heartbeat';
import type { Recorder } from '../recorder';
import { TrackingWatch } from './tracking-watch';

type GitUse = EventOf<'git-used'>;

/** A reflog, and the stamp of its ref from just before it was read. */
interface ReflogRead {
  stamp: string;
  entries: ReflogEntry[];
}

interface WatchStart {
  repository: Repository;
  head: ReflogRead;
  stash: ReflogRead;
  index: string;
}

const indexStamp = ({ gitDir }: Repository): string => fileStamp(gitDir, 'index');

/** One watch serves all the directories of a run. Where work leaves git alone, it starts no process for a stage. */
export class GitWatch {
  readonly tracking: TrackingWatch;
  private readonly starts = new Map<string, WatchStart>();
  private readonly latest = new Map<string, ReflogRead>();

  constructor(
    private readonly state: State,
    private readonly repository: Repository,
    private readonly pathOfWorktree: (id: number) => string | undefined = () => undefined,
  ) {
    this.tracking = new TrackingWatch(state, repository.top);
  }

  /** Before a stage's command starts. */
  async begin(stage: string): Promise<void> {
    const id = stageAt(this.state.progress, stage).directory.worktree?.id;
    const worktree = typeof id === 'number' ? this.pathOfWorktree(id) : undefined;
    const { commonDir } = this.repository;
    const repository = worktree
      ? { top: worktree, gitDir: join(commonDir, 'worktrees', basename(worktree)), commonDir }
      : this.repository;
    // All that an isolated worktree's head has done was its stage's doing.
    const own = worktree ? { stamp: this.stamp(repository, 'HEAD'), entries: [] } : this.read('HEAD');
    const [head, stash] = await Promise.all([own, this.read(STASH), this.tracking.begin(stage, repository)]);
    this.starts.set(stage, { repository, head, stash, index: indexStamp(repository) });
  }

  end(stage: string): void {
    this.starts.delete(stage);
    this.tracking.end(stage);
  }

  get isWorkspaceBusy(): boolean {
    return [...this.starts.values()].some(({ repository }) => repository === this.repository);
  }

  /** What the stage has done with git since it began, or since this was last asked. */
  async look(stage: string): Promise<GitUse | undefined> {
    const start = this.starts.get(stage);
    if (!start) return undefined;
    const { repository } = start;
    const [head, stash] = await Promise.all([this.read('HEAD', repository, start.head), this.read(STASH)]);
    if (head.stamp === start.head.stamp && stash.stamp === start.stash.stamp) return undefined;
    // The stage may pass on the strength of what it has committed.
    await syncObjects(repository);
    await syncRefs(repository, (await currentBranch({ repository, lockFds: [] }).catch(() => null)) ?? '');
    const index = indexStamp(repository);
    this.starts.set(stage, { repository, head, stash, index });
    const since = (before: ReflogRead, now: ReflogRead): ReflogEntry[] => {
      const old = new Set(before.entries.map(({ commit }) => commit));
      return now.entries.filter(({ commit }) => !old.has(commit));
    };
    const stashes = (await this.madeIn(repository, since(start.stash, stash))).filter(
      (entry) => index !== start.index || !this.isFromAnotherWorktree(entry),
    );
    const moved = repository === this.repository && head.stamp !== start.head.stamp;
    return this.event(stage, since(start.head, head), stashes, moved);
  }

  /** What the work that a kill cut short had done. Only the times in the reflogs can tell. */
  async lookBack(): Promise<GitUse[]> {
    const { state, repository } = this;
    const cut = state.rest
      ? []
      : [...state.progress.running].filter(({ attempt }) => attempt && !attempt.inside);
    if (cut.length === 0) return [];
    const stopped = lastActive(state.dir);
    const during = async (ref: string, since: number): Promise<ReflogEntry[]> => {
      const { entries } = await this.read(ref);
      return entries
        .slice(movedAfter(repository, ref, entries, stopped) ? 1 : 0)
        .filter(
          ({ commit, time }) =>
            commit !== state.head && time >= Math.floor(since / 1000) && time <= stopped / 1000,
        );
    };
    const uses: (GitUse | undefined)[] = [];
    for (const { path, directory, attempt } of cut) {
      const since = state.moments.get(attempt?.position ?? 0)?.event.time ?? state.started;
      const moves = directory.worktree ? [] : await during('HEAD', since);
      const moved = moves.length > 0 && moves[0] === (await this.read('HEAD')).entries[0];
      uses.push(
        await this.event(path, moves, await this.madeIn(repository, await during(STASH, since)), moved),
      );
    }
    return uses.flatMap((use) => use ?? []);
  }

  /** Names the stash entries that work has left, and the commits of work that no longer counts. */
  async warnings(): Promise<string[]> {
    const { state, repository } = this;
    const uses = gitUses(state);
    if (uses.length === 0) return [];
    const warnings: string[] = [];
    for (const { use, fate } of undoneGitUses(state)) {
      for (const commit of use.commits) {
        const all = await branchesWith({ repository, lockFds: [] }, commit);
        const branches = all.filter((name) => !name.startsWith(branchOf('')));
        if (branches.length > 0)
          warnings.push(
            `The commit ${commit} was made while stage ${use.stage} worked, and that work ${fate}. It is still on ${listSome(branches)}, since Pawl never moves your branches.`,
          );
      }
    }
    for (const [at, { commit }] of (await this.read(STASH)).entries.entries()) {
      const use = uses.find(({ stashes }) => stashes.includes(commit));
      if (use)
        warnings.push(
          `Stage ${use.stage} left stash@{${at}} in your stash: ${commit}. Pawl never changes the stash.`,
        );
    }
    return warnings;
  }

  private stamp(repository: Repository, ref: string): string {
    const own = ref === 'HEAD' && this.state.location.worktree;
    return (
      stampOf(repository, ref) + (own ? stampOf(repository, `refs/heads/${branchOf(this.state.id)}`) : '')
    );
  }

  private async read(
    ref: string,
    repository = this.repository,
    known = this.latest.get(ref),
  ): Promise<ReflogRead> {
    const stamp = this.stamp(repository, ref);
    if (known?.stamp === stamp) return known;
    // Work may have broken or removed its repository, which is no reason to lose its result.
    const reading = { stamp, entries: stamp ? await readReflog(repository, ref).catch(() => []) : [] };
    if (repository === this.repository) this.latest.set(ref, reading);
    return reading;
  }

  /** All work trees share the stash, but an entry names the branch that it was made on. */
  private async madeIn(repository: Repository, stashes: ReflogEntry[]): Promise<ReflogEntry[]> {
    if (stashes.length === 0) return [];
    const held = { repository, lockFds: [] };
    const [all, own] = await Promise.all([checkedOutBranches(held), currentBranch(held)]);
    return stashes.filter(({ message }) => {
      const branch = /^(?:WIP on|On) (\S+): /.exec(message)?.[1];
      return !branch || branch === own || !all.includes(branch);
    });
  }

  /** An entry does not say which detached head it was made on, but stashing writes that worktree's index. */
  private isFromAnotherWorktree({ commit, message }: ReflogEntry): boolean {
    const mayHaveMade = ({ repository, index, stash }: WatchStart): boolean =>
      repository !== this.repository &&
      indexStamp(repository) !== index &&
      !stash.entries.some((entry) => entry.commit === commit);
    return /^(?:WIP on|On) \(no branch\): /.test(message) && [...this.starts.values()].some(mayHaveMade);
  }

  private async event(
    stage: string,
    moves: ReflogEntry[],
    entries: ReflogEntry[],
    moved: boolean,
  ): Promise<GitUse | undefined> {
    const { state, repository } = this;
    const known = new Set(gitUses(state).flatMap(({ commits, stashes }) => [...commits, ...stashes]));
    const commits = commitsMade(moves).filter((commit) => !known.has(commit));
    const stashes = entries.map(({ commit }) => commit).filter((commit) => !known.has(commit));
    const ref = `refs/heads/${branchOf(state.id)}`;
    const found =
      moved && state.location.worktree ? await findCommit({ repository, lockFds: [] }, ref) : null;
    const tip = found === null || found === state.branch?.seen ? undefined : found;
    return commits.length + stashes.length > 0 || tip
      ? { type: 'git-used', stage, commits, stashes, tip }
      : undefined;
  }
}

/** For whoever takes up a run, before anything else is recorded. */
export async function recordInterruptedGitUse(
  recorder: Recorder,
  repository: Repository | undefined,
): Promise<void> {
  if (repository)
    for (const use of await new GitWatch(recorder.state, repository).lookBack()) recorder.record(use);
}

export async function warnOfGitUse(recorder: Recorder, repository: Repository | undefined): Promise<void> {
  if (!repository) return;
  for (const warning of await new GitWatch(recorder.state, repository).warnings())
    recorder.notice('warning', warning);
}
