import assert from 'node:assert/strict';
import { COMMANDS } from '../../cli/command-table/table';
import { pawl } from '../support/pawl';
import { folder, Scratch } from '../support/scratch';
import { APPROVAL, PASSING } from './pipelines';

describe('pawl init', () => {
  it('writes a pipeline that has no findings and passes', async () => {
    const scratch = folder();
    assert.equal((await pawl(scratch, 'init')).code, 0);
    assert.deepEqual((await pawl(scratch, 'validate', '--format', 'json')).json, { diagnostics: [] });
    assert.deepEqual((await pawl(scratch, 'run', '--json')).json.outputs, { greeting: 'Hello, world' });
  });

  it("gates on a project's own checks", async () => {
    const scratch = folder({ 'package.json': JSON.stringify({ scripts: { test: 'echo > tested' } }) });
    await pawl(scratch, 'init');
    assert.equal((await pawl(scratch, 'run')).code, 0);
    assert.ok(scratch.has('tested'));
  });

  for (const [files, commands] of [
    [{ 'package.json': '\ufeff{"scripts":{"lint":"x"}}', 'pnpm-lock.yaml': '' }, ['pnpm run lint']],
    [
      { 'package.json': '{"scripts":{"test":"echo no test specified && exit 1"}}', Makefile: 'test:\n' },
      ['make test'],
    ],
    [{ 'package.json': '{', 'Cargo.toml': '' }, ['cargo build', 'cargo test']],
  ]) {
    it(`finds ${commands.join(' and ')}`, async () => {
      const scratch = folder(files);
      await pawl(scratch, 'init');
      const { stages } = (await pawl(scratch, 'plan', '--json')).json;
      assert.deepEqual(
        stages[0].gate.map(({ evidence }) => evidence.command.script),
        commands,
      );
    });
  }

  it('overwrites nothing, under either spelling', async () => {
    for (const name of ['pipeline.yaml', 'pipeline.yml']) {
      const scratch = folder({ [name]: 'mine' });
      const { code, json } = await pawl(scratch, 'init', '--json');
      assert.deepEqual([code, json.error.code, scratch.read(name)], [2, 'file-exists', 'mine']);
    }
  });
});

describe('pawl validate', () => {
  it('underlines the mistake, after wide characters too', async () => {
    const scratch = folder({ 'pipeline.yaml': 'stages:\r\n  - { id: a, name: 日本, retyr: 2, run: x }\r\n' });
    const lines = (await pawl(scratch, 'validate')).stdout.split('\n');
    assert.deepEqual(lines.slice(1), [
      ' 2 │   - { id: a, name: 日本, retyr: 2, run: x }',
      '   │                          ^^^^^',
      '   fix: Change to "retry"',
      '   +   - { id: a, name: 日本, retry: 2, run: x }',
      '',
      '✗ 1 error in pipeline.yaml.',
      '',
    ]);
  });

  it('shows only the part of a long line that holds the mistake', async () => {
    const scratch = folder({ 'pipeline.yaml': `stages: [{ id: a, run: ${'x'.repeat(5000)}, retyr: 2 }]` });
    const [, source, underline] = (await pawl(scratch, 'validate')).stdout.split('\n');
    assert.ok(source.length < 120);
    assert.equal(source.indexOf('retyr'), underline.indexOf('^^^^^'));
  });

  it('searches folders, but not those of other tools', async () => {
    const scratch = folder({
      'pipeline.yaml': PASSING,
      'ci/a.pipeline.yml': PASSING,
      'node_modules/x/pipeline.yaml': '',
      '.buildkite/pipeline.yml': '',
    });
    const { code, stdout } = await pawl(scratch, 'validate', '.', './pipeline.yaml');
    assert.deepEqual([code, stdout], [0, '✓ 2 pipelines are valid.\n']);
  });
});

describe('pawl plan', () => {
  it('shows the work and the gate of the only pipeline, and runs nothing', async () => {
    const scratch = folder({ 'notes.pipeline.yaml': APPROVAL });
    const { stdout } = await pawl(scratch, 'plan');
    assert.match(stdout, /retry +2 attempts\n +gate +The notes shall exist\.\n +run: test -f notes\.txt\n/);
    assert.ok(!scratch.has('notes.txt'));
  });
});

describe('the help and the manual', () => {
  it('lists every command when none is given', async () => {
    const { code, stdout } = await pawl(folder());
    assert.equal(code, 0);
    for (const { name } of COMMANDS) assert.match(stdout, new RegExp(`^  ${name} `, 'm'));
  });

  it('documents every command and flag', () => {
    const manual = new Scratch(__dirname).read('../../docs/cli.md');
    for (const { name, options } of COMMANDS) {
      assert.match(manual, new RegExp(`^\\|[^|]* \`${name}\\b`, 'm'));
      const missing = options
        .map(({ flags }) => flags.split(/[, ]/)[0])
        .filter((flag) => !new RegExp(`[ \`[|]${flag}\\b`).test(manual));
      assert.deepEqual(missing, [], name);
    }
  });
});
