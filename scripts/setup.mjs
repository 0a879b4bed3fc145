// Installs the dependencies when they are missing or older than the lockfile, so that every npm
// script works as the first command in a fresh clone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const stamp = join(root, 'node_modules', '.lockfile-hash');
const wanted = createHash('sha256')
  .update(readFileSync(join(root, 'package-lock.json')))
  .digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing dependencies…');
  // The npm that called this passes its own flags down, and `npm pack --dry-run` must still install.
  // With scripts, it would also build the package, since npm runs `prepare` after every install.
  const flags = '--include=dev --no-dry-run --ignore-scripts --no-audit --no-fund --loglevel=error';
  const { status } = spawnSync(`npm ci ${flags}`, {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}
