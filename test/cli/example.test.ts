import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pawl } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';

const ROOT = join(__dirname, '..', '..');

describe('the example', () => {
  it('has no findings', async () => {
    assert.deepEqual((await pawl(new Scratch(ROOT), 'validate', 'examples', '--json')).json, {
      diagnostics: [],
    });
  });

  it('passes under npm start with no git identity, and its suggestions work', () => {
    const home = folder({ '.gitconfig': '[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n' });
    const env = {
      ...process.env,
      HOME: home.dir,
      TMPDIR: home.dir,
      GIT_CONFIG_GLOBAL: home.path('.gitconfig'),
    };
    const start = spawnSync(process.execPath, [join(ROOT, 'scripts', 'start.mjs')], {
      env,
      encoding: 'utf8',
    });
    assert.equal(start.status, 0, start.stdout + start.stderr);

    const suggestions = start.stdout.split('To look around:')[1];
    const { status, stdout } = spawnSync('sh', ['-ec', suggestions], { env, encoding: 'utf8' });
    assert.match(stdout, /implementation +passed .* attempt 2 of 3/);
    assert.match(stdout, /FAILED {2}R3[\s\S]*loses its ß/);
    assert.match(stdout, /^ {2}pawl answer /m);
    assert.equal(status, 3);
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
