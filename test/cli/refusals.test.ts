import assert from 'node:assert/strict';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';
import { PASSING } from './pipelines';

const CYCLE = 'stages:\n  - { id: a, needs: b, run: x }\n  - { id: b, needs: a, run: x }\n';
const COUNT = `inputs: { count: number }\n${PASSING}`;

describe('a command that is refused', () => {
  const cases = [
    ['a missing file', {}, ['run', 'nope.yaml'], 'unreadable-file', /nope\.yaml/],
    ['a missing file to validate', {}, ['validate', 'nope.yaml'], 'unreadable-file', /nope\.yaml/],
    ['no pipeline', {}, ['run'], 'no-pipeline', /no pipeline\.yaml/],
    [
      'two pipelines',
      { 'a.pipeline.yaml': PASSING, 'b.pipeline.yml': PASSING },
      ['plan'],
      'several-pipelines',
      /a\.pipeline\.yaml, b\.pipeline\.yml/,
    ],
    [
      'a wrong input',
      { 'pipeline.yaml': COUNT },
      ['run', '-i', 'count=many'],
      'invalid-input',
      /"count" must be a number/,
    ],
    [
      'a misspelt input',
      { 'pipeline.yaml': COUNT },
      ['run', '-i', 'cuont=1'],
      'invalid-input',
      /Did you mean "count"/,
    ],
    ['a missing input', { 'pipeline.yaml': COUNT }, ['run'], 'invalid-input', /-i count=VALUE/],
    ['an input with no value', { 'pipeline.yaml': COUNT }, ['run', '-i', 'count'], 'usage', /name=value/],
    [
      'an input given twice',
      { 'pipeline.yaml': COUNT },
      ['run', '-i', 'count=1', '-i', 'count=2'],
      'usage',
      /twice/,
    ],
    ['an unknown run', {}, ['status', 'nope'], 'unknown-run', /nope/],
    ['a misspelt command', {}, ['statsu'], 'usage', /Did you mean status\?/],
    ['a misspelt flag', {}, ['resume', '--pined'], 'usage', /Did you mean --pinned\?/],
    ['flags that disagree', {}, ['resume', '--restore', '--keep-files'], 'usage', /not both/],
    ['a rejection with no reason', {}, ['reject', '-m', ' '], 'usage', /needs a reason/],
    ['a folder that is not there', {}, ['-C', 'nope', 'list'], 'bad-folder', /no such folder/],
  ];
  it('takes no flag that another would make void', async () => {
    const scratch = folder({ 'pipeline.yaml': 'stages: [{ id: a, gate: [{ approve: true }] }]' });
    await pawl(scratch, 'run');
    for (const args of [
      ['validate', '--format', 'sarif'],
      ['plan', '--format', 'mermaid'],
      ['report', '--format', 'markdown'],
      ['approve', '--no-resume', '--restore'],
    ])
      assert.equal((await pawl(scratch, ...args, '--json')).json.error.code, 'usage');
    assert.equal((await pawl(scratch, 'status', '--json')).json.status, 'waiting');
  });

  for (const [name, files, args, code, message] of cases) {
    it(`says so once, as text or JSON, for ${name}`, async () => {
      const scratch = folder(files);
      const [text, json] = await Promise.all([pawl(scratch, ...args), pawl(scratch, ...args, '--json')]);
      assert.deepEqual([text.code, text.stdout, json.code], [2, '', 2]);
      assert.equal(text.stderr.match(/^error: /gm).length, 1);
      assert.match(text.stderr, message);
      assert.equal(json.json.error.code, code);
      assert.match(json.json.error.message, message);
      assert.ok(!scratch.has('.pawl'));
    });
  }
});

describe('an invalid pipeline', () => {
  const cases = [
    ['an empty file', '', /empty/],
    ['broken YAML', 'stages:\n  - id: a\n    run: "echo\n', /quote/],
    ['an unknown key', `${PASSING}    retyr: 2\n`, /Did you mean "retry"/],
    ['a cycle', CYCLE, /"a" needs "b", which needs "a"/],
  ];
  for (const [name, text, message] of cases) {
    it(`gets one message for ${name}: exit 1 from validate, and 2 from run`, async () => {
      const scratch = folder({ 'pipeline.yaml': text });
      const [validate, run] = await Promise.all([pawl(scratch, 'validate'), pawl(scratch, 'run', '--json')]);
      assert.deepEqual([validate.code, run.code], [1, 2]);
      assert.equal(validate.stdout.match(/^pipeline\.yaml:\d+:\d+: error: /gm).length, 1);
      assert.match(validate.stdout, message);
      assert.match(run.stderr, message);
      assert.equal(run.json.error.code, 'invalid-pipeline');
      assert.equal(run.json.diagnostics.filter(({ severity }) => severity === 'error').length, 1);
      assert.ok(!scratch.has('.pawl'));
    });
  }
});
