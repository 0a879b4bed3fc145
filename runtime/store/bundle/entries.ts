// The files of a run's folder that go with it to another store.
import { readdirSync, readlinkSync } from 'node:fs';
import { absolutePath, lstatAt } from '../../git/plumbing/file-lookup';
import { escapeBytes } from '../../system/byte-escapes';
import { errorCode } from '../../system/files';
import { LEFT_OUT_FILE } from '../left-out';
import { type Entry, isBundled } from './format';

/** Each comes after the folder that holds it. */
export function* runEntries(dir: string, prefix = ''): Generator<Entry> {
  for (const name of unlessGone(() => readdirSync(absolutePath(dir, prefix), 'buffer')) ?? []) {
    const path = prefix + escapeBytes(name);
    const stats = lstatAt(dir, path);
    if (stats?.isDirectory() && isBundled('folder', path)) {
      yield { kind: 'folder', path };
      yield* runEntries(dir, `${path}/`);
    } else if (stats?.isSymbolicLink() && isBundled('link', path)) {
      const target = unlessGone(() => readlinkSync(absolutePath(dir, path), 'buffer'));
      if (target) yield { kind: 'link', path, target: escapeBytes(target) };
    } else if (stats?.isFile() && isBundled('file', path) && path !== LEFT_OUT_FILE) {
      yield { kind: 'file', path, size: stats.size, executable: (stats.mode & 0o100) !== 0 };
    }
  }
}

/** Work that is under way may remove its artifacts. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
