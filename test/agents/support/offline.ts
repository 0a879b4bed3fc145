// Installs an agent, and runs tests where it can reach nothing but a scripted model.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { CACHE_HOME } from '../../support/cache';
import { fromConda } from '../../support/conda';
import { folder } from '../../support/scratch';
import { install } from './install';

/** Runs Mocha with these arguments, and gives its exit code. */
export function testOffline(agent, args) {
  // Claude Code needs a later Node than Pawl does.
  const node = join(fromConda('node-22'), 'bin');
  const { PAWL_TEST_CHROMIUM, PAWL_TEST_SCREENSHOTS } = process.env;
  // Nothing of the developer's is passed on: no key, no setting, and no agent of their own ahead of this one.
  const env = {
    PATH: [install(agent), node, '/usr/bin:/bin:/usr/sbin:/sbin'].join(delimiter),
    HOME: folder().dir,
    XDG_CACHE_HOME: CACHE_HOME,
    PAWL_TEST_AGENT: agent,
    PAWL_TEST_CHROMIUM,
    PAWL_TEST_SCREENSHOTS,
  };
  const mocha = [process.execPath, require.resolve('mocha/bin/mocha.js'), ...args];
  const { status, error } = spawnSync(
    'unshare',
    ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...mocha],
    { env, stdio: 'inherit' },
  );
  if (error) console.error(`These tests need Linux, with "unshare" and "ip": ${error.message}`);
  return status ?? 1;
}
