import assert from 'node:assert/strict';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { Project, project } from '../support/project';
import { repository } from '../support/scratch';

const committing = (...scripts) =>
  JSON.stringify({
    checkpoint: { files: 'commit' },
    stages: scripts.map((run, at) => ({ id: `s${at}`, run })),
  });
const files = (p) => p.git('ls-tree', '-r', '--name-only', 'pawl/r').split('\n');
const ROT13 = '#!/bin/sh\nexec tr a-z n-za-m\n';

/** The branch has the very tree that git makes of the files. */
function assertAsGitAdd(p) {
  p.git('add', '-A');
  assert.equal(p.git('diff', '--cached', '--raw', 'pawl/r'), '');
}

// Git's long-running filter protocol, with a key that it reads from the work tree.
const PROCESS_FILTER = String.raw`
const fs = require('fs');
const bytes = (size) => { const b = Buffer.alloc(size); for (let at = 0, n; at < size; at += n) if (!(n = fs.readSync(0, b, at, size - at))) process.exit(); return b; };
const read = () => { let all = ''; for (let size; (size = parseInt(bytes(4), 16)); ) all += bytes(size - 4); return all; };
const send = (...lines) => fs.writeSync(1, lines.map((l) => (l.length + 4).toString(16).padStart(4, '0') + l).join('') + '0000');
read(); send('git-filter-server\n', 'version=2\n'); read(); send('capability=clean\n');
for (;;) { read(); const text = read(); send('status=success\n'); send(fs.readFileSync('key', 'utf8') + text); send(); }
`;

describe("what a stage's commit holds", () => {
  it('leaves out what git ignores by then, unless it is tracked', async () => {
    const p = project(
      committing(
        `printf '*.log\n!keep.log\nbuild/\n' > .gitignore; touch a.log keep.log ':(odd).log' ':!plain'; echo 2 > old.log`,
        'mkdir -p build venv/lib src; touch build/x venv/lib/y src/z src/w; echo "*" > venv/.gitignore; echo z > src/.gitignore',
        'echo private >> .git/info/exclude; touch private forced.log; git add -f forced.log',
      ),
      { 'old.log': '1' },
    );
    await p.json(0, 'run', '--id', 'r');
    assertAsGitAdd(p);
    assert.deepEqual(
      files(p),
      [
        ':!plain',
        '.gitignore',
        'forced.log',
        'keep.log',
        'old.log',
        'pipeline.yaml',
        'src/.gitignore',
        'src/w',
      ].sort(),
    );
  });

  it('obeys the rules above a workspace that is not the top of the repository', async () => {
    const { dir } = repository({
      'a/b/pipeline.yaml': committing(
        `echo '*.env' > ../../.gitignore; echo '*.sec filter=crypt' > ../.gitattributes; touch x.env; echo plain > k.sec`,
      ),
      'tools/crypt': ROT13,
    }).executable('tools/crypt');
    const p = new Project(dir);
    p.git('config', 'filter.crypt.clean', 'tools/crypt');
    await p.json(0, 'run', 'a/b/pipeline.yaml', '--id', 'r');
    assert.equal(p.git('diff', '--name-only', 'main', 'pawl/r'), 'a/b/k.sec');
    assert.equal(p.git('show', 'pawl/r:a/b/k.sec'), 'cynva');
  });

  it('goes through filters that live in the work tree, under attributes that the stage added', async () => {
    const p = project(
      committing(
        `printf '*.sec filter=crypt\n*.big filter=long\n' > .gitattributes; echo plain > 'a b.sec'; echo more >> old.sec; echo x > c.big`,
      ),
      { '.gitignore': 'key\nlocal\n', 'old.sec': 'old\n', 'filter.cjs': PROCESS_FILTER },
    );
    p.write({ key: 'KEY:', 'local/crypt': ROT13 }).executable('local/crypt');
    p.git('config', 'filter.crypt.clean', '"$(git rev-parse --show-toplevel)"/local/crypt %f');
    p.git('config', 'filter.long.process', `"${process.execPath}" filter.cjs`);
    await p.json(0, 'run', '--id', 'r');
    assertAsGitAdd(p);
    assert.equal(p.git('show', 'pawl/r:a b.sec', 'pawl/r:c.big'), 'cynva\nKEY:x');
    assert.equal(p.git('log', '--format=%s', 'main..pawl/r'), 's0');
  });

  it('obeys a .gitattributes that git ignores', async () => {
    const p = project(committing('echo plain > sub/k.sec'), { '.gitignore': '.gitattributes' });
    p.write({ 'sub/.gitattributes': '*.sec filter=crypt' }).git(
      'config',
      'filter.crypt.clean',
      'tr a-z n-za-m',
    );
    await p.json(0, 'run', '--id', 'r');
    assertAsGitAdd(p);
    assert.equal(p.git('show', 'pawl/r:sub/k.sec'), 'cynva');
  });

  for (const kind of ['clean', 'process']) {
    it(`is not made while a ${kind} filter fails, and is once that is mended`, async () => {
      const p = project(committing('echo plain > k.sec'), { '.gitattributes': '*.sec filter=crypt\n' });
      p.git('config', `filter.crypt.${kind}`, 'exit 1');
      const failed = await p.pawl('run', '--id', 'r');
      assert.notEqual(failed.code, 0);
      assert.match(failed.all, /Cannot update the branch pawl\/r/);
      assert.doesNotMatch(failed.all, /PAWL_WORK_TREE/);
      assert.equal(files(p).includes('k.sec'), false);
      p.git('config', '--remove-section', 'filter.crypt');
      p.git('config', 'filter.crypt.clean', 'tr a-z n-za-m');
      await p.json(0, 'resume');
      assert.equal(p.git('show', 'pawl/r:k.sec'), 'cynva');
    });
  }

  it('follows core.fileMode, core.symlinks and core.autocrlf', async () => {
    const p = project(
      committing(
        `echo 2 >> tool; touch new; chmod +x new; printf other > link; printf 'b\\r\\n' | tee -a text >> crlf`,
      ),
      { tool: '1\n', text: 'a\n', crlf: 'a\r\n' },
    );
    symlinkSync('tool', p.path('link'));
    p.executable('tool').commit();
    for (const [name, value] of Object.entries({ fileMode: 'false', symlinks: 'false', autocrlf: 'true' }))
      p.git('config', `core.${name}`, value);
    chmodSync(p.path('tool'), 0o644);
    rmSync(p.path('link'));
    p.write({ link: 'tool', text: 'a\r\n' });
    await p.json(0, 'run', '--id', 'r');
    assertAsGitAdd(p);
    assert.equal(p.git('log', '--format=%s', 'main..pawl/r'), 's0');
  });

  for (const kind of ['commit', 'snapshot']) {
    it(`never has a path that isolation links or copies, with files: ${kind}`, async () => {
      const add = 'git add -A; git commit -qm Own; trace $(git ls-files)';
      const p = project(
        `
checkpoint: { files: ${kind} }
isolation: { link: [deps], copy: [.env] }
stages:
  - { id: a, run: 'touch a a.swp deps/y; ${add}' }
  - { id: b, workspace: isolated, run: 'touch b; ${add}; rm b' }
  - { id: c, run: 'cd "$OUT"; git init -q other; cd other; touch .env; ${add}' }`,
        { '.gitignore': 'deps/' },
      );
      p.write({ 'deps/x': '', '.env': '1' });
      p.git('config', 'core.excludesFile', p.out.write({ ignore: '*.swp' }).path('ignore'));
      await p.json(0, 'run', '--id', 'r', '--worktree');
      assert.deepEqual(files(p), ['.gitignore', 'a', 'pipeline.yaml']);
      assert.deepEqual(p.trace, ['.gitignore a pipeline.yaml', '.gitignore a b pipeline.yaml', '.env']);
    });
  }

  it("has none of a person's changes, which go before it, after it or nowhere", async () => {
    const p = project(
      `
checkpoint: { files: commit }
stages: [{ id: a, run: echo stage | tee -a shared >> new, gate: [{ require: It shall do., approve: Does it? }] }]`,
      { shared: '', theirs: '' },
    );
    p.write({ shared: 'person\n', theirs: 'person\n' });
    await p.json(3, 'run', '--id', 'r');
    p.write({ new: 'fixed\n', notes: '' });
    await p.json(0, 'approve');
    assert.deepEqual(p.git('log', '--reverse', '--name-only', '--format=%s', 'main..pawl/r').split(/\n+/), [
      ...['Changes made before a', 'shared'],
      ...['a', 'new', 'shared'],
      ...['Changes made after a', 'new'],
    ]);
  });
});
