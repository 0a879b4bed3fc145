// Reads what was fetched from a remote, and trusts nothing in it.

import { readFileSync } from 'node:fs';
import { type PawlError, problem } from '../../errors';
import { asLines } from '../../git/plumbing/packs';
import { Reader } from '../../git/plumbing/read-blobs';
import { GitError, streamGit } from '../../git/plumbing/run-git';
import type { Remote } from '../../git/remote/remote';
import { CHECKPOINTS, isEntry, isManifest } from '../bundle/format';
import { BundleWriter } from '../bundle/writer';
import { journalFile } from '../layout';
import { START, scanRecords } from '../records';
import { contentFolder, isPush, PIECE_BYTES, PUSH_FORMAT, type Push } from './format';

const MOST_BYTES = 64 * 1024 * 1024;

export interface PushedRun extends Push {
  id: string;
  commit: string;
}

export function damagedRun({ name: remote }: Remote, run: string, cause: string): PawlError {
  return problem('damaged-shared-run', { remote, run, cause });
}

/** The values of a commit's file, which has one on each line. Undefined if it is missing or holds anything else. */
export async function readJsonLines(
  remote: Remote,
  commit: string,
  path: string,
): Promise<unknown[] | undefined> {
  const bytes = await streamGit(
    remote.objects.git,
    ['cat-file', '--batch'],
    asLines([`${commit}:${path}`]),
    (output) => new Reader(output).smallFile(MOST_BYTES),
  );
  try {
    return bytes
      ?.toString()
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  } catch {
    return undefined;
  }
}

export async function readPush(remote: Remote, id: string, commit: string): Promise<PushedRun> {
  const [push] = (await readJsonLines(remote, commit, 'push.json')) ?? [];
  const { format } = Object(push);
  if (format > PUSH_FORMAT) throw problem('newer-format', { run: id, what: `push format ${format}` });
  if (!isPush(push)) throw damagedRun(remote, id, 'its push.json is not valid');
  return { ...push, id, commit };
}

/** Whether the journal in `dir` has all that was pushed. Each record's sum covers those before it. */
export function holdsAllOf(dir: string, { journal }: Push): boolean {
  const { records } = scanRecords(readFileSync(journalFile(dir)).subarray(0, journal.offset), START);
  const end = records.at(-1)?.cursor;
  return end?.offset === journal.offset && end.sum === journal.sum;
}

/** Writes the run's files as a bundle with no checkpoints, so that they get a bundle's checks. */
export async function writeAsBundle(remote: Remote, { id, commit }: PushedRun, file: string): Promise<void> {
  const [manifest] = (await readJsonLines(remote, commit, 'manifest.json')) ?? [];
  const entries = await readJsonLines(remote, commit, 'entries.jsonl');
  if (!isManifest(manifest) || manifest.run !== id) throw damagedRun(remote, id, 'its manifest is not valid');
  if (!entries?.every(isEntry)) throw damagedRun(remote, id, 'it has an entry that no run has');
  const counts = entries.map((entry) => (entry.kind === 'file' ? Math.ceil(entry.size / PIECE_BYTES) : 0));
  if (counts.reduce((sum, count) => sum + count, 0) > 2 ** 20)
    throw damagedRun(remote, id, 'its files are too large');
  const names = entries.flatMap(({ path }, index) =>
    Array.from({ length: counts[index] ?? 0 }, (_, at) => `${commit}:${contentFolder(path)}/${at}`),
  );
  await BundleWriter.write(file, manifest, (bundle) =>
    streamGit(remote.objects.git, ['cat-file', '--batch'], asLines(names), async (output) => {
      const reader = new Reader(output);
      for (const [index, entry] of entries.entries()) {
        bundle.line(entry);
        for (let at = 0; at < (counts[index] ?? 0); at++)
          for await (const bytes of reader.content()) bundle.bytes(bytes);
      }
      bundle.line(CHECKPOINTS);
    }).catch((error: unknown) => {
      throw error instanceof GitError ? damagedRun(remote, id, 'it lacks a piece of a file') : error;
    }),
  );
}
