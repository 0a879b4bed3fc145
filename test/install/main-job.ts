// What a user does first, with whichever `pawl` the environment's PATH has.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { startProgram } from '../support/pawl';
import { Project } from '../support/project';
import { repository } from '../support/scratch';

const PIPELINE = `
stages:
  - id: first
    run: trace first
  - id: notes
    run: |
      pawl step draft -- trace draft
      echo line >> notes.txt
      hold notes
    gate:
      - require: The notes shall have one line.
        run: test "$(cat notes.txt)" = line
      - require: The notes shall read well.
        approve: true
`;

/** A project that starts the installed command, not the checkout's. */
class Installed extends Project {
  constructor(readonly shell) {
    super(repository().dir);
  }

  start(...args) {
    return startProgram('pawl', args, this, {
      ...this.shell,
      OUT: this.out.dir,
      PATH: this.out.path('bin') + delimiter + this.shell.PATH,
    });
  }
}

export async function doMainJob(env, major) {
  assert.match(execFileSync('node', ['--version'], { env, encoding: 'utf8' }), new RegExp(`^v${major}\\.`));
  const p = new Installed(env);
  await p.json(0, 'init');
  assert.deepEqual(await p.json(0, 'validate'), { diagnostics: [] });
  assert.deepEqual((await p.json(0, 'run')).outputs, { greeting: 'Hello, world' });

  p.write({ 'pipeline.yaml': PIPELINE });
  await p.killAt('notes', 'run');
  assert.equal((await p.json(0, 'status')).status, 'interrupted');
  assert.equal((await p.json(3, 'resume')).status, 'waiting');
  assert.equal((await p.json(0, 'approve', '--by', 'reviewer')).status, 'passed');
  assert.deepEqual([p.trace, p.read('notes.txt')], [['first', 'draft'], 'line\n']);

  const { code, stdout, stderr } = await p.pawl('report');
  assert.deepEqual([code, stderr], [0, '']);
  assert.match(stdout, /The notes shall read well.*reviewer/s);
}
