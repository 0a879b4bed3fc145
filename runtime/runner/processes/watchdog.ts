// A process that waits for the owner to die, and then becomes the reaper. It is a shell until then, because a
// second Node would cost more than a short run does.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { parse } from 'node:path';
import { bundle } from '../../system/installation';
import { processes } from '../../system/processes';
import { SYSTEM_SHELL } from '../../system/shells';
import { EXACT, stampFile } from './heartbeat';
import { pidFilePath } from './pid-file';

// If no launch is alive when it wakes, the run stopped then, and not when the reaper has finished starting.
const SCRIPT = `
trap '' HUP INT TERM
read -r _
roster=$1 stamp=$2 idle=stamped
shift 2
{
  read -r _
  while read -r token pid _; do
    if [ -n "$token" ] && { [ "$pid" = 0 ] || kill -0 "-$pid"; }; then idle=; fi
  done
} < "$roster"
[ -z "$idle" ] || printf ${EXACT} > "$stamp"
exec "$@" $idle`;

const DISMISS_WAIT_MS = 2000;

export class Watchdog {
  private readonly child: ChildProcess;

  /** `lockFds` are locks that stay taken until the dead owner's work has ended. */
  constructor(dir: string, lockFds: number[]) {
    const reaper = [bundle('reaper'), dir];
    const args = SYSTEM_SHELL
      ? ['-c', SCRIPT, 'pawl-watchdog', pidFilePath(dir), stampFile(dir), process.execPath, ...reaper]
      : reaper;
    this.child = spawn(SYSTEM_SHELL ?? process.execPath, args, {
      stdio: ['pipe', 'ignore', 'ignore', ...lockFds],
      cwd: parse(dir).root,
      // A preload or an inspector that was meant for the owner could keep the reaper from its job.
      env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
      windowsHide: true,
    });
    // The next launch starts another. Until then, the next owner is the one to end survivors.
    this.child.on('error', () => {}).unref();
    (this.child.stdin as Socket | null)?.unref();
  }

  get watching(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Sets it off as the owner's death would. */
  wake(): void {
    this.child.stdin?.destroy();
  }

  /** Returns once it is gone, so that the locks are free the moment that the owner lets go of them. */
  dismiss(): void {
    const { pid } = this.child;
    if (pid === undefined || !this.child.kill('SIGKILL')) return;
    const deadline = performance.now() + DISMISS_WAIT_MS;
    const neverSet = new Int32Array(new SharedArrayBuffer(4));
    while (processes.isRunning(pid) && performance.now() < deadline) Atomics.wait(neverSet, 0, 0, 0.2);
  }
}
