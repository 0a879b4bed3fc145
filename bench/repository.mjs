// Generated repositories: 50 small files to a folder, and 20 folders to a package.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch, timed } from './measure.mjs';

export const sh = (script, cwd) => timed(['sh', '-ec', script], { cwd });

const folderOf = (i) => `package-${Math.floor(i / 1000)}/module-${Math.floor(i / 50)}`;
export const fileOf = (i) => `${folderOf(i)}/file-${i}.js`;

export async function makeRepository(files) {
  const cwd = scratch();
  for (let i = 0; i < files; i++) {
    if (i % 50 === 0) mkdirSync(join(cwd, folderOf(i)), { recursive: true });
    writeFileSync(join(cwd, fileOf(i)), `export const value = ${i};\n`.repeat(20));
  }
  // Git rereads any file that is from the same second as its index.
  await sleep(1100);
  sh('git init -q; git config user.name Bench; git config user.email bench@example.com', cwd);
  // A repack in the background would slow whichever contender came next.
  sh('git config gc.auto 0', cwd);
  // Into packs, as a clone has them, and 5,000 files at a time, since the time to fill one grows with its square.
  sh('ls | MALLOC_TRIM_THRESHOLD_=8000000 xargs -n 5 git -c core.bigFileThreshold=1 add', cwd);
  sh('git commit -q -m start; sync', cwd);
  return cwd;
}
