// Runs `pawl` on a real pseudo-terminal, and reads the screen that a terminal would show.
import { spawn, spawnSync } from 'node:child_process';
import { Terminal } from '@xterm/headless';
import { shellQuote } from '../../cli/views/next-commands';
import { CLI, until } from '../support/pawl';

export const KEYS = { enter: '\r', down: '\x1b[B', ctrlC: '\x03', ctrlD: '\x04' };

/** Other versions of `script` take other flags, and need a terminal of their own. */
export const hasTerminal = /util-linux/.test(
  spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '',
);

export function onTerminal(scratch, args, { cols = 80, rows = 24, env = {} } = {}) {
  const terminal = new Terminal({ cols, rows, allowProposedApi: true });
  const command = `stty cols ${cols} rows ${rows}; exec ${[process.execPath, CLI, ...args].map(shellQuote).join(' ')}`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: scratch.dir,
    env: { ...process.env, CI: '', SHELL: '/bin/sh', TERM: 'xterm-256color', ...env },
  });
  const session = {
    raw: '',
    title: '',
    /** The scrollback and the screen. */
    text() {
      const { active } = terminal.buffer;
      return Array.from({ length: active.length }, (_, i) => active.getLine(i).translateToString(true))
        .join('\n')
        .trimEnd();
    },
    shows: (pattern) =>
      until(() => pattern.test(session.text())).catch(() => {
        child.kill();
        throw new Error(`The screen never showed ${pattern}:\n${session.text()}`);
      }),
    type: (keys) => child.stdin.write(keys),
    exit: new Promise((resolve) => child.on('close', (code) => terminal.write('', () => resolve(code)))),
  };
  terminal.onTitleChange((title) => {
    session.title = title;
  });
  child.stdout.setEncoding('utf8').on('data', (text) => {
    session.raw += text;
    terminal.write(text);
  });
  return session;
}
