// Installs the peers in this folder, at the versions of its lockfile.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const cwd = import.meta.dirname;
const manifest = (...folder) => JSON.parse(readFileSync(join(cwd, ...folder, 'package.json'), 'utf8'));
const npm = (args, env) =>
  execFileSync('npm', args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] });

export const PEERS = manifest().dependencies;

const isInstalled = ([name, version]) =>
  existsSync(join(cwd, 'node_modules', name, 'package.json')) &&
  manifest('node_modules', name).version === version;

export function installPeers() {
  if (!Object.entries(PEERS).every(isInstalled)) npm(['ci', '--ignore-scripts', '--no-audit', '--no-fund']);
}

/** Apart from the install, since it needs a C++ compiler and only LangGraph uses it. */
export function buildSqlite() {
  if (spawnSync(process.execPath, ['-e', 'require("better-sqlite3")(":memory:")'], { cwd }).status === 0)
    return;
  console.error('Compiling SQLite for LangGraph. This takes a few minutes, once.');
  npm(['rebuild', 'better-sqlite3'], { npm_config_build_from_source: 'true' });
}
