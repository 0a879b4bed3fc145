// A folder as one JSON value, so that git sees no nested repository, and keeps its bytes, times and empty folders.
import { isUtf8 } from 'node:buffer';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';

export function pack(dir, leftOut) {
  const paths = readdirSync(dir, { recursive: true }).map((path) => path.replaceAll(sep, '/'));
  return paths
    .filter((path) => !leftOut.test(path))
    .sort()
    .map((path) => {
      const stats = statSync(join(dir, path));
      if (stats.isDirectory()) return { path };
      const bytes = readFileSync(join(dir, path));
      const encoding = isUtf8(bytes) ? 'utf8' : 'base64';
      return {
        path,
        mode: stats.mode & 0o777,
        time: stats.mtimeMs,
        encoding,
        data: bytes.toString(encoding),
      };
    });
}

export function unpack(entries, dir) {
  for (const { path, mode, time, encoding, data } of entries) {
    if (data === undefined) mkdirSync(join(dir, path), { recursive: true });
    else {
      writeFileSync(join(dir, path), data, { encoding, mode });
      utimesSync(join(dir, path), time / 1000, time / 1000);
    }
  }
}
