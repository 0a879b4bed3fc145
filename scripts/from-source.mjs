#!/usr/bin/env node
// Runs `pawl` from a checkout that never changes, as the GitHub Action and the pre-commit hook have. The first call builds it.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Pawl needs Node 20.19 or later, and the one on the PATH is ${process.versions.node}.`);
  process.exit(2);
}

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const cli = join(root, 'dist', 'cli.js');

function node(args, options) {
  const { status } = spawnSync(process.execPath, args, options);
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(cli)) {
  for (const script of ['setup.mjs', 'build.mjs'])
    node([join(root, 'scripts', script)], { stdio: ['ignore', 2, 2] });
}
node([cli, ...process.argv.slice(2)], { stdio: 'inherit' });
