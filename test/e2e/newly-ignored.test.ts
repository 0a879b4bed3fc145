import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { agentProject, prompts } from '../support/agent';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

const SCAFFOLD = `echo KEY=hid''den > .env; echo shown > app.js; echo changed > kept.log
mkdir -p node_modules/dep web/out; for n in $(seq 30); do echo hid''den > node_modules/dep/$n.js; done
echo hid''den > web/out/:page; echo shown > web/keep.log`;
const IGNORE = `printf '.env\\nnode_modules/\\n*.log\\n' > .gitignore; printf '/out\\n!keep.log\\n' > web/.gitignore`;
const FILES = { 'scaffold.sh': SCAFFOLD, 'ignore.sh': IGNORE, 'kept.log': 'tracked\n' };

function cloneOf(p) {
  const clone = new Project(folder().dir, p.out);
  clone.git('clone', '-q', p.dir, '.');
  return clone;
}

function storedContent(p) {
  const args = ['--git-dir', p.path('.git/pawl/files.git'), 'cat-file', '--batch-all-objects', '--batch'];
  return execFileSync('git', args, { encoding: 'latin1' });
}

function judged(pipeline) {
  const say = JSON.stringify({ verdicts: [{ id: '1', pass: true, reason: 'Fine.' }] });
  return agentProject({ critic: { turns: [[{ say }]] } }, pipeline, FILES);
}

describe('files that a stage has come to ignore', () => {
  it('are named to a judge, and shown neither to it nor in a report', async () => {
    const p = judged(`stages:
  - { id: a, run: sh scaffold.sh; sh ignore.sh, gate: [{ require: The app shall be tidy., judge: critic }] }
`);
    await p.json(0, 'run');
    const [{ text }] = prompts(p, 'critic');
    assert.doesNotMatch(text, /hidden/);
    assert.match(text, /- "\.env"\n- "node_modules\/ \(30 files\)"\n- "web\/out\/:page"\n/);
    for (const path of ['app.js', 'kept.log', 'web/keep.log'])
      assert.ok(text.includes(`+++ b/${path}`), path);
    for (const format of ['--format=markdown', '--format=html', '--format=junit', '--json']) {
      const { code, all } = await p.pawl('report', format);
      assert.equal(code, 0, all);
      assert.doesNotMatch(all, /KEY=hidden/);
    }
    assert.match(storedContent(p), /KEY=hidden/);
  });

  it('are in no checkpoint of a bundle, whose run goes on elsewhere and comes back', async () => {
    const p = project(
      `stages:
  - { id: scaffold, run: sh scaffold.sh }
  - { id: ignore, run: sh ignore.sh, gate: [{ run: test -f app.js }, { approve: Go on? }] }
  - { id: last, run: echo done > last }
`,
      FILES,
    );
    const bundle = p.out.path('r.pawl');
    await p.json(3, 'run', '--id', 'r');
    assert.equal((await p.json(0, 'export', 'r', bundle)).leftOut.length, 32);
    assert.match((await p.pawl('export', 'r', bundle)).all, /leaves out.*\.env,\s+node_modules/s);
    assert.match(p.out.read('r.pawl'), /^pawl bundle 2\n/);

    const clone = cloneOf(p);
    const loaded = await clone.pawl('load', bundle);
    assert.equal(loaded.code, 0, loaded.all);
    assert.match(loaded.all, /leaves out.*\.env/s);
    assert.doesNotMatch(storedContent(clone), /hidden/);
    assert.deepEqual(
      ['.env', 'node_modules', 'app.js', 'web/keep.log'].map((path) => clone.has(path)),
      [false, false, true, true],
    );
    assert.equal(clone.read('kept.log'), 'changed\n');
    await clone.json(0, 'gc');
    await clone.json(0, 'approve', 'r');
    await clone.json(0, 'rewind', 'r', '--before', 'ignore');
    await clone.json(3, 'resume', 'r');
    await clone.json(0, 'approve', 'r');

    await clone.json(0, 'export', 'r', bundle);
    assert.equal((await p.json(0, 'load', bundle)).status, 'passed');
    assert.deepEqual([p.read('.env'), p.read('last')], ['KEY=hidden\n', 'done\n']);
    await p.json(0, 'export', 'r', bundle);
    const third = cloneOf(p);
    await third.json(0, 'load', bundle);
    assert.doesNotMatch(storedContent(third), /hidden/);
  });

  it('travel if the pipeline includes them, and are still only named to a judge', async () => {
    const p = judged(`checkpoint: { include: [.env, state.db] }
stages:
  - id: a
    run: sh scaffold.sh; sh ignore.sh; cp .env state.db
    gate: [{ require: The app shall be tidy., judge: critic }]
`);
    p.write({ '.git/info/exclude': 'state.db\n' });
    await p.json(0, 'run', '--id', 'r');
    assert.doesNotMatch(prompts(p, 'critic')[0].text, /hidden/);
    assert.match(prompts(p, 'critic')[0].text, /- "state\.db"/);
    await p.json(0, 'export', 'r', p.out.path('r.pawl'));
    const clone = cloneOf(p);
    await clone.json(0, 'load', p.out.path('r.pawl'));
    assert.deepEqual(
      ['.env', 'state.db', 'node_modules'].map((path) => clone.has(path)),
      [true, true, false],
    );
  });

  it('travel once the rule has been taken back, in a bundle of the first format', async () => {
    const p = project(`stages:
  - { id: a, run: echo work > app.js; echo '*.js' > .gitignore }
  - { id: b, run: rm .gitignore }
`);
    await p.json(0, 'run', '--id', 'r');
    assert.deepEqual((await p.json(0, 'export', 'r', p.out.path('r.pawl'))).leftOut, []);
    assert.match(p.out.read('r.pawl'), /^pawl bundle 1\n/);
    const clone = cloneOf(p);
    await clone.json(0, 'load', p.out.path('r.pawl'));
    assert.equal(clone.read('app.js'), 'work\n');
  });
});
