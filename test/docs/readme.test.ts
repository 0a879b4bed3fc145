// The README's first screen is the example that `npm start` runs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { example } from '../support/project';
import { folder } from '../support/scratch';
import { blocksOf, ROOT, read } from './manual';
import { describeOnTerminal, entriesOf, Reader } from './reader';

const [pipeline, session] = blocksOf('README.md');

describeOnTerminal('the README', () => {
  it("shows the example's pipeline, and what a terminal shows of it", async () => {
    assert.equal(pipeline.text, read('examples/leap-year/pipeline.yaml'));
    const p = example('leap-year');
    await new Reader(p).typeSession(session);
    assert.equal(p.git('status', '--porcelain'), ' M leap.js');
  });
});

describe('npm start', () => {
  function start(more = {}) {
    const home = folder({ '.gitconfig': '[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n' });
    const env = {
      ...process.env,
      HOME: home.dir,
      TMPDIR: home.dir,
      GIT_CONFIG_GLOBAL: home.path('.gitconfig'),
      ...more,
    };
    return {
      env,
      ...spawnSync(process.execPath, [join(ROOT, 'scripts', 'start.mjs')], { env, encoding: 'utf8' }),
    };
  }

  it("types the README's commands with no git identity, and its suggestions work", () => {
    const { env, status, stdout, stderr } = start();
    assert.equal(status, 0, stdout + stderr);
    const commands = (text) => entriesOf(text).map(({ command }) => command);
    assert.deepEqual(commands(stdout), commands(session.text));
    assert.match(stdout, /\+check\(1900, true\);.*Run demo is waiting.*Run demo passed/s);

    const looked = spawnSync('sh', ['-ec', stdout.split('To look around:')[1]], { env, encoding: 'utf8' });
    assert.equal(looked.status, 0, looked.stderr);
    assert.match(looked.stdout, /^\+exports.isLeap.*400.*All tests pass.*leap-year passed/ms);
  });

  it('fails if the cheat is not caught', () => {
    // Under this, test.js passes whatever it holds.
    const lenient = folder({ 'pass.cjs': 'if (/test\\.js$/.test(process.argv[1])) process.exit(0);\n' });
    const { status, stderr } = start({ NODE_OPTIONS: `--require "${lenient.path('pass.cjs')}"` });
    assert.match(stderr, /should have ended with exit code 3, not 0/);
    assert.equal(status, 1);
  });
});
