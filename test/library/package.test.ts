// The packed tarball, as a dependency of a project.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Project, project } from '../support/project';
import { ROOT } from './support';

const TYPED = `
import { decide, PawlError, type RunEvent, run } from 'pawl';
import { ask, restored, step } from 'pawl/stage';
// @ts-expect-error Only the public names are exported.
import type { Wording } from 'pawl';

export async function main(): Promise<unknown> {
  const summary = await run('pipeline.yaml', { onEvent: (event: RunEvent) => event.type === 'output' && event.text });
  // @ts-expect-error A rejection needs a comment.
  await decide(summary, { kind: 'reject' });
  const sum: number = await step('sum', async ({ key }) => key.length);
  // @ts-expect-error A person may have resolved it.
  const id: string = await step('pay', () => 'id', { effect: 'once' });
  const answers: { n: number; zone: 'eu' | 'us'; tags: string[] } = await ask('k', 'Which?', {
    n: 'number', zone: { enum: ['eu', 'us'] }, tags: { type: 'list', items: 'string' },
  });
  const turn: number | undefined = (await restored<{ turn: number }>())?.state.turn;
  return [sum, id, answers, turn, (error: unknown) => error instanceof PawlError && error.code];
}`;

const REPORT = `
  const handlers = ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException'].flatMap((name) => process.listeners(name));
  console.log(summary.status, summary.stages[0].outputs.n, handlers.length);`;

describe('the package', () => {
  let p: Project;
  const node = (...args) =>
    spawnSync(process.execPath, args, { cwd: p.dir, encoding: 'utf8', timeout: 45_000 });

  before(() => {
    p = project('stages: [{ id: a, run: node work.cjs, outputs: { n: number } }]', {
      '.gitignore': 'node_modules\n',
      'work.cjs':
        "const { step, output } = require('pawl/stage'); step('s', () => 7).then((n) => output({ n }));",
      'main.mjs': `import { run } from 'pawl'; import { step } from 'pawl/stage';
        const summary = await run('pipeline.yaml'); ${REPORT}`,
      'main.cjs': `require('pawl').run('pipeline.yaml').then((summary) => { ${REPORT} });`,
      'typed.mts': TYPED,
      'typed.cts': TYPED,
    });
    // Packing would build again, under the feet of other tests.
    execFileSync(process.execPath, ['scripts/types.mjs'], { cwd: ROOT });
    const flags = ['--ignore-scripts', '--silent', '--pack-destination', p.out.dir];
    const tarball = execFileSync('npm', ['pack', ...flags], { cwd: ROOT, encoding: 'utf8' }).trim();
    mkdirSync(p.path('node_modules/pawl'), { recursive: true });
    execFileSync('tar', [
      '-xf',
      p.out.path(tarball),
      '--strip-components=1',
      '-C',
      p.path('node_modules/pawl'),
    ]);
  });

  for (const main of ['main.mjs', 'main.cjs']) {
    it(`runs a pipeline from ${main}, prints nothing, handles no signal and lets the process end`, () => {
      const { status, stdout, stderr } = node(main);
      assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: 'passed 7 0\n', stderr: '' });
    });
  }

  it('has types that a strict project accepts', () => {
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    const { status, stdout } = node(
      tsc,
      '--strict',
      '--noEmit',
      '--module',
      'nodenext',
      'typed.mts',
      'typed.cts',
    );
    assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
  });

  it('keeps the compiler out of pawl/stage', () => {
    assert.ok(p.read('node_modules/pawl/dist/stage.js').length < 80_000);
  });
});
