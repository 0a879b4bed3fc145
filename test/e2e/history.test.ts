import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { CLI } from '../support/pawl';
import { project } from '../support/project';
import { PICKING } from './going-back';

const brief = (changes) => changes.map(({ kind, path }) => `${kind} ${path}`);

describe('pawl history and pawl diff', () => {
  it('lists each checkpoint with what it changed and what comes next', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    const { checkpoints } = await p.json(0, 'history');
    assert.deepEqual(
      checkpoints.map(({ kind, stage, name, next, changes }) => [kind, stage, name, next, brief(changes)]),
      [
        ['start', null, null, ['pick'], []],
        ['attempt', 'pick', '1', ['pick'], []],
        ['stage', 'pick', null, ['use'], ['added notes']],
        ['attempt', 'use', '1', ['use'], []],
        ['stage', 'use', null, [], ['modified notes', 'added used']],
      ],
    );
    assert.deepEqual((await p.json(0, 'diff', '--checkpoint', 'c5')).changes, checkpoints[4].changes);
    assert.deepEqual(brief((await p.json(0, 'diff')).changes), ['added notes', 'added used']);
  });

  it("shows a failed stage's work after it was restored away, and rewound", async () => {
    const p = project(
      'name: t\nstages:\n  - id: a\n    on-fail: continue\n    run: echo half > file; exit 1\n',
    );
    await p.json(0, 'run');
    assert.ok(!p.has('file'));
    assert.match((await p.pawl('diff', '--stage', 'a')).stdout, /^\+half$/m);
    await p.json(0, 'rewind', '--to', 'c1');
    assert.match((await p.pawl('diff', '--stage', 'a')).stdout, /^\+half$/m);
  });

  it('pipes a patch that git applies byte for byte, also for a subfolder root', async () => {
    const script = String.raw`printf '\000\377\001' > blob; printf 'caf\351\r\n\033[2J' > 'a b'; mv old new; ln -s new link`;
    const p = project('name: t\nroot: sub\nstages:\n  - id: a\n    run: sh work.sh\n', {
      'sub/work.sh': script,
      'sub/old': 'moved\n',
    });
    await p.json(0, 'run');
    const read = () => ['blob', 'a b', 'new', 'link'].map((name) => readFileSync(p.path('sub', name)));
    const made = read();
    const input = execFileSync(process.execPath, [CLI, 'diff'], { cwd: p.dir, stdio: 'pipe' });
    await p.json(0, 'rewind', '--to', 'c1');
    execFileSync('git', ['apply'], { cwd: p.path('sub'), input, stdio: 'pipe' });
    assert.deepEqual([read(), p.has('sub/old')], [made, false]);
  });
});
