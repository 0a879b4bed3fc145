// Starts the bundled command line. The extension never owns a run: the process is detached and
// writes to files, since one that wrote to a pipe would die with the window.
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, existsSync, mkdirSync, mkdtempSync, openSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

const MIB = 1024 * 1024;

export interface Exit {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export class Cli {
  constructor(
    private readonly script: string,
    /** The window's log folder. VS Code cleans it up, even after the window has closed mid-command. */
    private readonly logs: string,
  ) {}

  async start(cwd: string, args: string[]): Promise<Exit> {
    if (!existsSync(cwd)) throw new Error(`The folder ${cwd} no longer exists.`);
    mkdirSync(this.logs, { recursive: true });
    const folder = mkdtempSync(join(this.logs, 'command-'));
    const [stdout, stderr] = [join(folder, 'stdout'), join(folder, 'stderr')];
    const files = [openSync(stdout, 'w', 0o600), openSync(stderr, 'w', 0o600)];
    try {
      const child = spawn(process.execPath, [this.script, ...args], {
        cwd,
        env: environment(),
        detached: true,
        windowsHide: true,
        stdio: ['ignore', ...files],
      });
      child.unref();
      const [code] = await once(child, 'exit');
      return { code, stdout: await tail(stdout, 64 * MIB), stderr: await tail(stderr, MIB) };
    } finally {
      for (const file of files) closeSync(file);
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** Starts an attached process, for a command that only reads and so may end with the window. */
  stream(cwd: string, args: string[]): ChildProcessByStdio<null, Readable, Readable> {
    return spawn(process.execPath, [this.script, ...args], {
      cwd,
      env: environment(),
      windowsHide: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  }
}

/** Reads only the end of a file: a stage may print without limit, and all extensions share one heap. */
async function tail(file: string, bytes: number): Promise<string> {
  const start = Math.max(0, (await stat(file)).size - bytes);
  return `${start > 0 ? '(Earlier output is left out.)\n' : ''}${await text(createReadStream(file, { start }))}`;
}

/** Makes VS Code's own binary run as Node, without the VSCODE_ variables, and lets a decision record where it came from. */
function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VSCODE_'));
  return { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1', PAWL_FROM_EDITOR: '1' };
}

interface Refusal {
  error: { code: string; message: string };
}

/** What a command printed with `--json`. Undefined if it died first. */
export function parseReply<Reply>(stdout: string): Reply | Refusal | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}
