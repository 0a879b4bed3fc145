// The reflogs of the user's repository, which tell who moved a ref and when.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../plumbing/run-git';
import type { Repository } from './repository';

export interface ReflogEntry {
  commit: string;
  /** Seconds since 1970. */
  time: number;
  message: string;
}

export const STASH = 'refs/stash';
const MOST_ENTRIES = 500;

/** Newest first. `ref` is `HEAD` or a full name, and need not exist. */
export async function readReflog({ top }: Repository, ref: string): Promise<ReflogEntry[]> {
  const format = ['-z', '--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const args = ['log', '--walk-reflogs', `-${MOST_ENTRIES}`, ...format, '--ignore-missing', ref, '--'];
  const output = (await runGit({ cwd: top }, args)).toString();
  return [...output.matchAll(/(\w+) \S*@\{(\d+)\} ([^\0]*)\0/g)].map(
    ([, commit = '', time, message = '']) => ({
      commit,
      time: Number(time),
      message,
    }),
  );
}

/** The files that git writes when it moves a ref, whichever way the repository stores them. */
function filesOf({ gitDir, commonDir }: Repository, ref: string): string[] {
  const folder = ref === 'HEAD' ? gitDir : commonDir;
  return [ref, `logs/${ref}`, 'reftable/tables.list'].map((file) => join(folder, file));
}

function statsOf(repository: Repository, ref: string): { mtimeMs: number; size: number; ino: number }[] {
  return filesOf(repository, ref).flatMap((file) => {
    try {
      return [statSync(file)];
    } catch {
      // With a reftable, `refs/heads` is a file.
      return [];
    }
  });
}

/** Differs once the ref has moved, and costs no process. It is empty for a stash that was never used. */
export function stampOf(repository: Repository, ref: string): string {
  return statsOf(repository, ref)
    .map(({ mtimeMs, size, ino }) => `${mtimeMs} ${size} ${ino}`)
    .join();
}

/** Whether the ref's latest move came after a time. The reflog has only seconds, and a file may be written for other refs too. */
export function movedAfter(
  repository: Repository,
  ref: string,
  [latest]: ReflogEntry[],
  timeMs: number,
): boolean {
  const written = statsOf(repository, ref).some(({ mtimeMs }) => Math.floor(mtimeMs) > timeMs);
  return written && (!latest || latest.time >= Math.floor(timeMs / 1000));
}

/** The commits that these moves of a head made, oldest first. The other moves only went to one that was there. */
export function commitsMade(entries: ReflogEntry[]): string[] {
  const making =
    /^(commit|merge|pull|cherry-pick|revert|am|rebase)\b(?![^:]*\((start|finish|abort)\))(?!.*: fast-forward$)/i;
  return [
    ...new Set(entries.filter(({ message }) => making.test(message)).map(({ commit }) => commit)),
  ].reverse();
}
