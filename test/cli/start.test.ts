import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chownSync, copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI } from '../support/pawl';
import { folder } from '../support/scratch';

/** Says whether V8 took bytecode for the bundle, which no output would show. */
const SPY = `
const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    process.stderr.write(this.cachedDataRejected === false ? 'bytecode' : 'source');
  }
};`;

function installation(...extra) {
  const home = folder({
    'spy.cjs': SPY,
    'dist/.keep': '',
    'pipeline.yaml': 'stages: [{ id: a, run: make }]',
  });
  for (const name of ['cli.js', 'commands.js', ...extra])
    copyFileSync(join(dirname(CLI), name), home.path(`dist/${name}`));
  const kept = home.path('.cache/pawl/bytecode');
  const validate = (env = { HOME: home.dir }, valid = 'valid') => {
    const args = ['-r', './spy.cjs', 'dist/cli.js', 'validate', 'pipeline.yaml'];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: home.dir,
      env,
      encoding: 'utf8',
    });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: `✓ pipeline.yaml is ${valid}.\n` });
    return stderr;
  };
  return { home, kept, validate };
}

describe('starting the command line', () => {
  it("uses the build's bytecode, and writes nothing", () => {
    const { kept, validate } = installation('commands.bytecode');
    assert.equal(validate(), 'bytecode');
    assert.ok(!existsSync(kept));
  });

  it('replaces damaged bytecode with some of its own', () => {
    const { home, validate } = installation('commands.bytecode');
    const bytes = readFileSync(home.path('dist/commands.bytecode'));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(home.path('dist/commands.bytecode'), bytes);
    assert.deepEqual([validate(), validate()], ['source', 'bytecode']);
  });

  it('runs a large pipeline with a small heap, and still saves bytecode that others can use', () => {
    const { home, validate } = installation();
    const stages = Array.from({ length: 1000 }, (_, i) => `  - { id: s${i}, run: [node, -v] }\n`);
    home.write({
      'large.yaml': `checkpoint: { files: none }\nstages:\n${stages.join('')}`,
      'young.cjs': `process.on('exit', () => process.stderr.write(String(
        require('node:v8').getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_size)));`,
    });
    const args = ['-r', './young.cjs', 'dist/cli.js', 'run', 'large.yaml', '--until', 's0'];
    const env = { HOME: home.dir, PATH: process.env.PATH };
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: home.dir, env, encoding: 'utf8' });
    assert.equal(status, 3);
    assert.ok(Number(stderr) <= 8 * 2 ** 20, stderr);
    assert.equal(validate(), 'bytecode');
  });

  it('never runs the bytecode of other source, even of the same length', () => {
    const { home, validate } = installation('commands.bytecode');
    home.write({ 'dist/commands.js': home.read('dist/commands.js').replace('} valid${', '} sound${') });
    assert.equal(validate(undefined, 'sound'), 'source');
  });

  it("keeps bytecode apart for other flags of V8's", () => {
    const { home, validate } = installation('commands.bytecode');
    const flagged = { HOME: home.dir, NODE_OPTIONS: '--stack-trace-limit=17' };
    assert.deepEqual([validate(flagged), validate(), validate(flagged)], ['source', 'bytecode', 'bytecode']);
  });

  it('works where it can keep nothing', () => {
    const { home, validate } = installation();
    assert.deepEqual([validate({}), validate({ HOME: home.path('spy.cjs') })], ['source', 'source']);
  });

  it("leaves another user's bytecode alone", function () {
    if (process.geteuid?.() !== 0) this.skip();
    const { kept, validate } = installation();
    validate();
    chownSync(join(kept, readdirSync(kept)[0]), 65534, 65534);
    assert.equal(validate(), 'source');
  });
});
