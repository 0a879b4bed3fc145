// Runs a run's commands, so that none of them outlives its timeout, its cancel or its owner.
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openPipe, type Pipe } from '../../system/pipes';
import { defaultShell, scriptExtension } from '../../system/shells';
import { noteContainer, removeContainer } from '../container/clean-up';
import { WorkTraces } from './descent';
import type { Exit } from './exit';
import { markActive, startHeartbeat } from './heartbeat';
import { PidFile, removePidFile } from './pid-file';
import { type Supervision, spawnAndWait } from './spawn';
import { ensurePrivateFolder, privateFolderFor, removePrivateFolder } from './temp-folder';
import { Watchdog } from './watchdog';

export { describeExit, type Exit } from './exit';

export interface LaunchRequest extends Supervision {
  /** A program with its arguments, or a script for `shell`, where null is the default shell. */
  command: { argv: string[] } | { script: string; shell: string[] | null };
  cwd: string;
  env: Record<string, string>;
  /** It is a hook that the pipeline's author runs around the work, and so gets none of the work's traces. */
  outsideWork?: boolean;
}

export interface Launcher {
  /** Resolves when the command has exited or, on a timeout or a cancel, when its whole tree is gone. So is its container. */
  run(request: LaunchRequest): Promise<Exit>;
  /** Call it before releasing the locks. Anything still running is ended as if the owner had died. */
  close(): void;
}

/** `dir` is the run's folder. `lockFds` are the locks that stay taken until its work has ended. */
export function openLauncher({ dir, lockFds }: { dir: string; lockFds: number[] }): Launcher {
  return new ProcessLauncher(resolve(dir), lockFds);
}

class ProcessLauncher implements Launcher {
  private readonly id = randomBytes(10).toString('hex').toUpperCase();
  private readonly folder = privateFolderFor(this.id);
  private readonly idlePipes: Pipe[] = [];
  private readonly stopHeartbeat: () => void;
  private pidFile: PidFile | undefined;
  private traces: WorkTraces | undefined;
  private watchdog: Watchdog | undefined;
  private shell: string[] | undefined;
  private launches = 0;
  private running = 0;
  private closed = false;

  constructor(
    private readonly dir: string,
    private readonly lockFds: number[],
  ) {
    this.stopHeartbeat = startHeartbeat(dir);
  }

  async run(request: LaunchRequest): Promise<Exit> {
    if (this.closed || request.signal.aborted) return { kind: 'cancelled' };
    const { command, cwd, env, container } = request;
    if ('script' in command && command.script.includes('\0')) {
      return { kind: 'not-started', message: 'the script holds a NUL byte. Remove it.' };
    }
    this.pidFile ??= new PidFile(this.dir, this.folder);
    this.traces ??= new WorkTraces(this.dir);
    if (!this.watchdog?.watching) this.watchdog = new Watchdog(this.dir, this.lockFds);

    const number = ++this.launches;
    let argv: string[];
    let pipe: Pipe;
    try {
      argv = 'argv' in command ? command.argv : this.writeScript(command.script, command.shell, number);
      pipe = this.idlePipes.pop() ?? openPipe(this.privateFile(`output-${number}`));
    } catch (error) {
      const message = `temporary files cannot be written (${(error as Error).message}). Make room, or set TMPDIR to another folder.`;
      return { kind: 'not-started', message };
    }

    this.running++;
    try {
      const traces = request.outsideWork ? undefined : this.traces;
      const resources = { token: `${this.id}_${number}`, pipe, pidFile: this.pidFile, traces };
      if (container) noteContainer(this.dir, { ...container, token: resources.token });
      return await spawnAndWait({ argv, cwd: resolve(cwd), env }, request, resources).finally(
        () => container && removeContainer(this.dir, container),
      );
    } finally {
      this.running--;
      if (pipe.recycle() && !this.closed) this.idlePipes.push(pipe);
      else pipe.close();
      const script = 'script' in command && argv.at(-1);
      if (script) rmSync(script, { force: true });
    }
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.stopHeartbeat();
    for (const pipe of this.idlePipes.splice(0)) pipe.close();
    this.pidFile?.close();
    this.traces?.close();
    if (this.running > 0) {
      this.watchdog?.wake();
      return;
    }
    markActive(this.dir);
    if (!this.pidFile) return;
    removePrivateFolder(this.folder);
    this.watchdog?.dismiss();
    removePidFile(this.dir);
  }

  /** Gives the command that runs the script. */
  private writeScript(script: string, shell: string[] | null, number: number): string[] {
    if (!shell) this.shell ??= defaultShell();
    const argv = shell ?? this.shell ?? [];
    const file = this.privateFile(`script-${number}${scriptExtension(argv[0] ?? '')}`);
    writeFileSync(file, script);
    return [...argv, file];
  }

  private privateFile(name: string): string {
    ensurePrivateFolder(this.folder);
    return join(this.folder, name);
  }
}
