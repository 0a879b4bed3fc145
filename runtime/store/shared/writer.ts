// Turns a run's folder and checkpoints into the content of a commit, giving only what its parent lacks.

import { hash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { absolutePath } from '../../git/plumbing/file-lookup';
import type { Carried } from '../../git/remote/make-commit';
import { errorCode } from '../../system/files';
import { runEntries } from '../bundle/entries';
import { type Entry, IN_ARTIFACTS, type Manifest } from '../bundle/format';
import { LEFT_OUT_FILE } from '../left-out';
import type { Portable } from '../portable-checkpoints';
import { isRawFile } from '../unmasked';
import { contentFolder, PIECE_BYTES, type Push } from './format';
import type { SeenFile } from './held-back';

/** What a commit holds. */
export interface Contents {
  /** `stamp` changes whenever the file does, and `pieces` are hashes. */
  files: Map<string, { stamp: string; size: number; pieces: string[] }>;
  trees: Set<string>;
}

export function noContents(): Contents {
  return { files: new Map(), trees: new Set() };
}

export interface RunToPush {
  dir: string;
  push: Push;
  manifest: Manifest;
  checkpoints: Portable | undefined;
  /** For a run with secrets: no artifact is sent but as it was looked at, and found to hold none. */
  artifacts: Record<string, SeenFile> | undefined;
  /** Hears of a file that is left out because it may not be read. */
  onUnreadable(path: string): void;
}

/** `after` is filled in as the content is read. */
export function* runContent(run: RunToPush, before: Contents, after: Contents): Generator<Carried> {
  const { dir, push, manifest, checkpoints } = run;
  const entries: Entry[] = [];
  if (checkpoints?.leftOut) {
    const bytes = Buffer.from(JSON.stringify(checkpoints.leftOut));
    const pieces = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, at) =>
      bytes.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES),
    );
    yield* newPieces(LEFT_OUT_FILE, '', pieces, before, after);
    entries.push({ kind: 'file', path: LEFT_OUT_FILE, size: bytes.length, executable: false });
  }
  for (const entry of runEntries(dir)) {
    // Work that is under way has yet to have these masked.
    if (/^attempts\/[^/]+\/[^/]+$/.test(entry.path) && isRawFile(basename(entry.path))) continue;
    const seen = run.artifacts?.[entry.path];
    if (run.artifacts && IN_ARTIFACTS.test(entry.path) && (!seen || seen.found)) continue;
    if (entry.kind !== 'file') entries.push(entry);
    else {
      yield* fileContent(run, entry.path, before, after);
      const size = after.files.get(entry.path)?.size;
      if (size !== undefined) entries.push({ ...entry, size });
    }
  }
  for (const path of before.files.keys())
    if (!after.files.has(path)) yield { path: contentFolder(path), removed: true };

  after.trees = new Set(checkpoints?.trees);
  for (const tree of after.trees) if (!before.trees.has(tree)) yield { path: `trees/${tree}`, tree };
  if (checkpoints?.latest) yield { path: 'files', tree: checkpoints.latest };
  for (const [path, values] of Object.entries({
    'push.json': [push],
    'manifest.json': [manifest],
    'entries.jsonl': entries,
  }))
    yield { path, bytes: Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join('')) };
}

/** The run's work goes on meanwhile, so a file may grow, shrink or go. */
function* fileContent(run: RunToPush, path: string, before: Contents, after: Contents): Generator<Carried> {
  let fd: number;
  try {
    fd = openSync(absolutePath(run.dir, path), 'r');
  } catch (error) {
    if (errorCode(error) === 'EACCES') return run.onUnreadable(path);
    if (errorCode(error) === 'ENOENT') return;
    throw error;
  }
  try {
    const stats = fstatSync(fd);
    const size = path === 'journal.jsonl' ? run.push.journal.offset : stats.size;
    const seen = run.artifacts?.[path];
    const stamp = seen?.stamp ?? stampOf(stats, size);
    const pieces = seen ? piecesAsSeen(fd, seen) : readPieces(fd, size);
    const known = before.files.get(path);
    if (stamp && known?.stamp === stamp) after.files.set(path, known);
    else yield* newPieces(path, stamp, pieces, before, after);
  } finally {
    closeSync(fd);
  }
}

/** Empty for a file that has only just changed: file times are coarse, so it could do so again unseen. */
export function stampOf({ ino, ctimeMs }: Stats, size: number): string {
  return Date.now() - ctimeMs < 2000 ? '' : `${ino} ${ctimeMs} ${size}`;
}

/** What work has written since then goes with the next push. */
function* piecesAsSeen(fd: number, { size, pieces }: SeenFile): Generator<Buffer> {
  let at = 0;
  for (const piece of readPieces(fd, size)) {
    if (hash('sha1', piece) !== pieces[at++]) return;
    yield piece;
  }
}

export function* readPieces(fd: number, size: number): Generator<Buffer> {
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, size - offset));
    const count = readSync(fd, piece, 0, piece.length, offset);
    if (count > 0) yield piece.subarray(0, count);
    if (count < piece.length) return;
  }
}

function* newPieces(
  path: string,
  stamp: string,
  pieces: Iterable<Buffer>,
  before: Contents,
  after: Contents,
): Generator<Carried> {
  const old = before.files.get(path)?.pieces ?? [];
  const file = { stamp, size: 0, pieces: [] as string[] };
  for (const bytes of pieces) {
    const at = file.pieces.push(hash('sha1', bytes)) - 1;
    file.size += bytes.length;
    if (file.pieces[at] !== old[at]) yield { path: `${contentFolder(path)}/${at}`, bytes };
  }
  for (let at = file.pieces.length; at < old.length; at++)
    yield { path: `${contentFolder(path)}/${at}`, removed: true };
  after.files.set(path, file);
}
