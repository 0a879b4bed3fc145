// A project that depends on the package, and what must hold in it however the package got there.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { project } from '../support/project';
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

export function consumer() {
  return project('stages: [{ id: a, run: node work.cjs, outputs: { n: number } }]', {
    '.gitignore': 'node_modules\n',
    'work.cjs':
      "const { step, output } = require('pawl/stage'); step('s', () => 7).then((n) => output({ n }));",
    'main.mjs': `import { run } from 'pawl'; import { step } from 'pawl/stage';
        const summary = await run('pipeline.yaml'); ${REPORT}`,
    'main.cjs': `require('pawl').run('pipeline.yaml').then((summary) => { ${REPORT} });`,
    'typed.mts': TYPED,
    'typed.cts': TYPED,
    'schema.mts': `import schema from 'pawl/schema.json' with { type: 'json' }; export const keys: string[] = schema.required;`,
    'schema.cts': `import schema = require('pawl/schema.json'); export const keys: string[] = schema.required;`,
    'schema.mjs': `import schema from 'pawl/schema.json' with { type: 'json' }; import { createRequire } from 'node:module';
  console.log(schema.required, createRequire(import.meta.url)('pawl/schema.json').required);`,
    'package.json': '{ "name": "consumer", "private": true }',
  });
}

/** `given` returns the project, with the package installed, and the Node to use. */
export function itServesAsDependency(given) {
  const node = (...args) => {
    const { dir, program = process.execPath } = given();
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: dir,
      encoding: 'utf8',
      timeout: 45_000,
    });
    return { status, stdout, stderr };
  };

  for (const main of ['main.mjs', 'main.cjs']) {
    it(`runs a pipeline from ${main}, prints nothing, handles no signal and lets the process end`, () => {
      assert.deepEqual(node(main), { status: 0, stdout: 'passed 7 0\n', stderr: '' });
    });
  }

  it('prints its manual', () => {
    assert.match(node('node_modules/pawl/dist/cli.js', 'docs', 'gates').stdout, /^# Gates/);
  });

  it('gives its schema to import and to require', () => {
    assert.equal(node('schema.mjs').stdout, "[ 'stages' ] [ 'stages' ]\n");
  });

  for (const [module, resolution] of [
    ['nodenext', 'nodenext'],
    ['preserve', 'bundler'],
  ]) {
    it(`has types that a strict project accepts under ${resolution}`, () => {
      const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
      const flags = [
        '--strict',
        '--noEmit',
        '--resolveJsonModule',
        '--module',
        module,
        '--moduleResolution',
        resolution,
      ];
      const files = ['typed.mts', 'typed.cts', 'schema.mts', 'schema.cts'];
      assert.deepEqual(node(tsc, ...flags, ...files), { status: 0, stdout: '', stderr: '' });
    });
  }
}
