// Runs a few lines in a process of their own, for tests that race or kill a part of the runtime.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { folder } from './scratch';

const root = join(__dirname, '..', '..');

/** Bundles `source`, whose imports start at the repository's root, and returns a function that starts it. */
export function script(source) {
  const outfile = folder().path('script.js');
  buildSync({
    stdin: { contents: source, resolveDir: root },
    define: { __dirname: JSON.stringify(join(root, 'dist')) },
    outfile,
    bundle: true,
    platform: 'node',
  });
  return (...args) => {
    const child = spawn(process.execPath, [outfile, ...args], { stdio: 'pipe' });
    const started = { child, output: '', closed: once(child, 'close') };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        started.output += chunk;
      });
    }
    return started;
  };
}
