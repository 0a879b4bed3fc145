// Installs the agents, and runs their tests where they can reach nothing but a scripted model.
import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { folder } from '../support/scratch';
import { install } from './support/install';

const args = process.argv.slice(2);
const agent = args.includes('--opencode') ? 'opencode' : 'gemini';
const mocha = [
  process.execPath,
  require.resolve('mocha/bin/mocha.js'),
  ...['--config', join(__dirname, 'mocharc.json')],
  ...args.filter((arg) => arg !== '--opencode'),
];
// Nothing of the developer's is passed on: no key, no setting, and no agent of their own ahead of this one.
const env = {
  PATH: [install(agent), dirname(process.execPath), '/usr/bin:/bin:/usr/sbin:/sbin'].join(delimiter),
  HOME: folder().dir,
  PAWL_TEST_AGENT: agent,
};
const { status, error } = spawnSync(
  'unshare',
  ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...mocha],
  { env, stdio: 'inherit' },
);
if (error) console.error(`These tests need Linux, with "unshare" and "ip": ${error.message}`);
process.exitCode = status ?? 1;
