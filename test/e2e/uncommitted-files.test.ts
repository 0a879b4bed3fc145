import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { project } from '../support/project';

const APPROVAL = 'gate: [{ require: It shall do., approve: true }]';

describe("a person's uncommitted changes", () => {
  const files = { '.gitattributes': 'crlf eol=crlf\n', readme: 'old\n', crlf: 'old\r\n', clean: 'old\n' };
  const WARNING = /not committed, in (.*)\. They are kept .*: pawl (rewind r --to c\d+)/;

  for (const workspace of ['write', 'isolated'])
    it(`are named with the way back, when ${workspace} work throws them away`, async () => {
      const p = project(
        `stages:
  - { id: a, run: touch a; git add a; git commit -qm A a }
  - { id: b, workspace: ${workspace}, run: git checkout -q .; git clean -fdq }`,
        files,
      );
      const mine = { crlf: 'mine\r\n', notes: 'notes\n', readme: 'mine\n' };
      const { all } = await p.write(mine).pawl('run', '--id', 'r');
      const [, named, command] = WARNING.exec(all) ?? assert.fail(all);
      assert.match(named, /^crlf, notes(,| and) readme$/);
      await p.json(0, ...command.split(' '));
      for (const [path, text] of Object.entries(mine)) assert.equal(p.read(path), text);
      assert.ok(p.has('a'));
    });

  it('are named too if they were made while the run waited', async () => {
    const p = project(`stages: [{ id: a, run: 'true', ${APPROVAL} }, { id: b, run: git clean -fdq }]`);
    await p.json(3, 'run', '--id', 'r');
    const { all } = await p.write({ notes: 'mine\n' }).pawl('approve');
    assert.equal(WARNING.exec(all)?.[1], 'notes', all);
  });

  it('are not, when work builds on them, moves them or changes other files', async () => {
    const work =
      'echo more >> readme; git commit -qm Work readme; mv notes moved; rm clean crlf; echo more >> draft';
    const p = project(`stages: [{ id: a, run: ${work} }]`, files);
    const { code, all } = await p.write({ readme: 'mine\n', notes: 'notes\n', draft: 'draft\n' }).pawl('run');
    assert.ok(code === 0 && !all.includes('warning'), all);
  });
});

describe("a stage's file that a person renames before approving", () => {
  const waiting = async () => {
    const p = project(
      `checkpoint: { files: commit }\nstages: [{ id: a, run: seq 50 > new; seq 100 150 >> old, ${APPROVAL} }]`,
      { old: 'old\n' },
    );
    await p.json(3, 'run', '--id', 'r');
    return p;
  };

  it("is on the run's branch under its new name, without their other files", async () => {
    const p = await waiting();
    renameSync(p.path('old'), p.path('older'));
    p.write({ 'src/better': `${p.read('new')}51\n`, notes: 'mine\n' });
    rmSync(p.path('new'));
    await p.json(0, 'approve');
    assert.equal(p.git('ls-tree', '-r', '--name-only', 'pawl/r'), 'older\npipeline.yaml\nsrc/better');
    assert.match(p.git('show', 'pawl/r:src/better'), /50\n51$/);
  });

  it('is named where too little is left of it to tell', async () => {
    const p = await waiting();
    rmSync(p.write({ better: 'rewritten\n' }).path('new'));
    assert.match((await p.pawl('approve')).all, /wrote new, .* a rename, to better,/);
  });
});
