// An ext4 image on a loop device. A copy of the image holds what a power cut would leave: only what was synced.
import { execFileSync, spawnSync } from 'node:child_process';
import { renameSync, truncateSync, writeFileSync } from 'node:fs';
import { folder } from '../support/scratch';

const BYTES = 32 * 2 ** 20;
const run = (program, ...args) => execFileSync(program, args, { stdio: 'pipe' });

/** Why no image can be mounted here, if none can. */
export function whyNoPowerCuts(): string | undefined {
  const script = 'truncate -s 8M image && mkfs.ext4 -q image && mkdir disk && mount -o loop image disk';
  const { status, error, stderr } = spawnSync('unshare', ['--mount', 'sh', '-c', script], {
    cwd: folder().dir,
    encoding: 'utf8',
  });
  if (status === 0) return undefined;
  return `they need root, mkfs.ext4 and a loop device (${error?.message ?? stderr.trim()})`;
}

/** Only for a process with a mount namespace of its own, whose end unmounts whatever it leaves. */
export class Disk {
  readonly dir = folder().dir;
  private readonly image = folder({ image: '' }).path('image');

  constructor() {
    truncateSync(this.image, BYTES);
    run('mkfs.ext4', '-q', '-N', '8000', '-E', 'lazy_itable_init=0,lazy_journal_init=0', this.image);
    this.mount();
  }

  sync() {
    run('sync', '-f', this.dir);
  }

  /**
   * Nothing may be using the disk. With `withNames`, ext4 has just committed its journal, as it does every few
   * seconds: new files then come back empty rather than missing.
   */
  cutPower(withNames: boolean) {
    if (withNames) writeFileSync(`${this.dir}/.${process.hrtime.bigint()}`, '', { flush: true });
    const copy = `${this.image}.cut`;
    // The kernel may write while the copy is made, which would mix two instants.
    do run('cp', this.image, copy);
    while (spawnSync('cmp', ['-s', this.image, copy]).status !== 0);
    this.unmount();
    renameSync(copy, this.image);
    this.mount();
  }

  unmount() {
    run('umount', '--lazy', this.dir);
  }

  private mount() {
    run('mount', '-o', 'loop,commit=3600', this.image, this.dir);
  }
}
