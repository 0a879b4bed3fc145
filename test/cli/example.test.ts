import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pawl } from '../support/pawl';
import { example } from '../support/project';
import { repository, Scratch } from '../support/scratch';

const ROOT = join(__dirname, '..', '..');

describe('the slug example', () => {
  it('has no findings, like every example', async () => {
    assert.deepEqual((await pawl(new Scratch(ROOT), 'validate', 'examples', '--json')).json, {
      diagnostics: [],
    });
  });

  it('passes at the second attempt, and its release asks a question', async () => {
    const p = example('slug');
    await p.json(0, 'run');
    assert.match((await p.pawl('status')).stdout, /implementation +passed .* attempt 2 of 3/);
    assert.match(
      (await p.pawl('logs', '--stage', 'implementation')).stdout,
      /FAILED {2}R3[\s\S]*loses its ß/,
    );
    const { code, stdout } = await p.pawl('run', 'release.pipeline.yaml');
    assert.match(stdout, / answer /);
    assert.equal(code, 3);
  });

  it('retries with what the feedback says', async () => {
    const scratch = repository();
    cpSync(join(ROOT, 'examples', 'slug'), scratch.dir, { recursive: true });
    const tests = scratch.read('test/requirements.test.js');
    scratch.write({ 'test/requirements.test.js': tests.replace('Tromsø', 'Łódź').replace('tromso', 'lodz') });
    const { json } = await pawl(scratch, 'run', '--json');
    assert.deepEqual([json.status, ...json.stages.map(({ attempts }) => attempts)], ['passed', 1, 2, 1, 1]);
    assert.match(scratch.read('src/slug.js'), /SPELLINGS = \{"ß":"ss","ł":"l"\}/);
  });
});
