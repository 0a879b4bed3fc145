// Installs an agent, and runs its tests where it can reach nothing but a scripted model.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fromConda } from '../support/conda';
import { folder } from '../support/scratch';
import { install } from './support/install';

const FLAGS = ['--claude', '--codex', '--gemini', '--opencode'];

const args = process.argv.slice(2);
const agent = args.find((arg) => FLAGS.includes(arg))?.slice(2) ?? 'gemini';
const mocha = [
  process.execPath,
  require.resolve('mocha/bin/mocha.js'),
  ...['--config', join(__dirname, 'mocharc.json')],
  ...args.filter((arg) => !FLAGS.includes(arg)),
];
// Claude Code needs a later Node than Pawl does.
const node = join(fromConda('node-22'), 'bin');
// Nothing of the developer's is passed on: no key, no setting, and no agent of their own ahead of this one.
const env = {
  PATH: [install(agent), node, '/usr/bin:/bin:/usr/sbin:/sbin'].join(delimiter),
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
