import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/pawl';
import { isAlive, project } from '../support/project';
import { repository, Scratch } from '../support/scratch';

// All that work can see of its worktree, and apart from that the identity of a file that no stage touches.
const LOOK = `{
  find . -name .git -prune -o -type d -printf '%p %y %m\\n' -o -printf '%p %y %m %n %s %l\\n' | sort
  find . -name .git -prune -o -type f -exec sha1sum {} + | sort
  git status --ignored --branch --porcelain; git ls-files -v --stage; git rev-parse HEAD
  git reflog --format=%gs; git for-each-ref; git config --list; ls "$(git rev-parse --git-dir)" | cut -d. -f1
} > "$OUT/$1"
stat -c '%i %z' still/file > "$OUT/$1.file"
pwd > "$OUT/$1.path"
`;

const FILES = {
  '.gitignore': '*.log\nbuild/\n',
  'look.sh': LOOK,
  'still/file': 'still',
  'src/one': 'one',
  'src/two': 'two',
  'src/deep/file': 'AAAA',
  'lib/deep/file': 'BBBB',
};

/** The first stage fails, so that the last one starts from the same files. */
const pipeline = (work, between = 'true') =>
  JSON.stringify({
    stages: [
      {
        id: 'first',
        workspace: 'isolated',
        'on-fail': 'continue',
        run: `sh look.sh first\n${work}\ntrace done; exit 1`,
      },
      { id: 'between', run: between },
      { id: 'next', workspace: 'isolated', run: 'sh look.sh next' },
    ],
  });

const spares = (p) => {
  const home = join(process.env.XDG_STATE_HOME, 'pawl', 'worktrees');
  return readdirSync(home).filter(
    (name) => /^spare-\w+\.json$/.test(name) && readFileSync(join(home, name), 'utf8').includes(p.dir),
  );
};

async function compare(p) {
  await p.json(0, 'run');
  assert.deepEqual(p.trace, ['done']);
  assert.equal(p.out.read('next'), p.out.read('first'));
  assert.notEqual(p.out.read('next.path'), p.out.read('first.path'));
  assert.deepEqual([p.git('worktree', 'list').split('\n').length, spares(p)], [1, []]);
  return { reused: p.out.read('next.file') === p.out.read('first.file') };
}

describe("a worktree that is given an earlier one's files", () => {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });

  for (const [what, work] of Object.entries({
    'edited, added and deleted files': 'echo x > src/one; rm src/two; echo x > src/new; echo x > top',
    'an edit that keeps the size and the time':
      'cp -p src/one "$OUT/old"; printf ONE > src/one; touch -r "$OUT/old" src/one',
    'ignored files, empty folders and pipes': `mkdir -p build/a src/empty; touch build/a/b src/deep/c.log; mkfifo src/pipe; touch "$(printf 'src/\\377.log')"`,
    'modes and links':
      'chmod 600 src/one; chmod 700 lib; ln src/two "$OUT/hard"; rm -r src/deep; ln -s "$OUT" src/deep',
    'folders that changed places': 'mv src/deep held; mv lib/deep src/deep; mv held lib/deep',
    "git's head, index and unfinished business": `git update-index --skip-worktree src/one; git update-index --assume-unchanged src/two
      echo x > lib/new; git add lib; git commit -qm x; git update-ref refs/worktree/mine HEAD; git bisect start
      echo y > lib/new; git add lib; git update-index --split-index`,
    'an ignored repository': 'git init -q build/inner',
  })) {
    it(`has nothing of ${what}`, async () => {
      assert.deepEqual(await compare(project(pipeline(work), FILES)), { reused: true });
    });
  }

  it('has the uncommitted files, the line endings and the submodules that a new one has', async () => {
    const p = project(pipeline('echo x > draft; echo x > text; rm src/one; touch inner/x.log'), {
      ...FILES,
      '.gitattributes': 'text eol=crlf\n',
      text: 'a\r\n',
    });
    for (const name of ['inner', 'absent'])
      p.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository({ a: 'a' }).dir, name);
    p.commit().git('submodule', 'deinit', '-q', 'absent');
    p.git('config', 'core.splitIndex', 'true');
    p.write({ draft: 'mine', 'src/one': 'mine' });
    assert.deepEqual(await compare(p), { reused: true });
  });

  it('follows a head that has moved since', async () => {
    const p = project(
      pipeline('true', 'git rm -qr lib; echo x > src/one; git commit -qam x; sh look.sh between'),
      FILES,
    );
    await p.json(0, 'run');
    const files = (name) => p.out.read(name).match(/^(\.\/|H |[0-9a-f]{40}\b).*/gm);
    assert.deepEqual(files('next'), files('between'));
    assert.equal(p.out.read('next.file'), p.out.read('first.file'));
  });

  for (const [what, [before, change]] of Object.entries({
    'line endings in the settings': ['true', 'git config core.autocrlf true'],
    "the repository's own attributes": ['true', `echo '* eol=crlf' > .git/info/attributes`],
    'a file of attributes that the settings name': [
      'git config core.attributesFile "$OUT/attributes"',
      `echo '* eol=crlf' > "$OUT/attributes"`,
    ],
    'committed attributes': ['true', `echo '* eol=crlf' > src/.gitattributes; git add src; git commit -qm x`],
    'a sparse checkout': ['git sparse-checkout set app still', 'git sparse-checkout disable'],
  })) {
    it(`is as git would make it after a change to ${what}`, async () => {
      // No checkpoint has the files outside the workspace's folder, so they stay as git wrote them.
      const look = (name) => `cd ..; git ls-files -v --eol src lib > "$OUT/${name}"`;
      const fresh = `git worktree add -q --detach "$OUT/fresh"; cd "$OUT/fresh/app"; ${look('new')}`;
      const stages = [
        { id: 'before', run: `cd ..; ${before}` },
        { id: 'first', workspace: 'isolated', run: look('first') },
        { id: 'change', run: `cd ..; ${change}; ${fresh}` },
        { id: 'next', workspace: 'isolated', run: look('next') },
      ];
      const p = project('', {
        ...FILES,
        'src/one': 'one\n',
        'app/pipeline.yaml': JSON.stringify({ stages }),
      });
      await p.json(0, '-C', 'app', 'run');
      assert.notEqual(p.out.read('new'), p.out.read('first'));
      assert.equal(p.out.read('next'), p.out.read('new'));
      assert.deepEqual(spares(p), []);
    });
  }

  for (const [how, start] of Object.entries({
    'works in it': '(cd src; exec hold left) >/dev/null 2>&1 &',
    'has a file of it open': '(exec 9>>src/one; cd /; exec hold left) >/dev/null 2>&1 &',
  })) {
    it(`is a new one while a process ${how}, which is left alone`, async () => {
      const p = project(pipeline(`${start}\nuntil test -e "$OUT/left.held"; do sleep 0.02; done`), FILES);
      assert.deepEqual(await compare(p), { reused: false });
      assert.ok(isAlive(await p.held('left')));
      p.release('left');
    });
  }

  it('has nothing that was written among the spare files, which a kill does not leave behind', async () => {
    const p = project(pipeline('true', 'hold between'), FILES);
    const owner = p.start('run');
    await p.held('between');
    const [note] = await until(() => spares(p).length > 0 && spares(p));
    const spare = join(process.env.XDG_STATE_HOME, 'pawl', 'worktrees', note.replace('.json', ''));
    await until(() => p.git('worktree', 'list').split('\n').length === 1);
    new Scratch(spare).write({ 'src/one': 'ONE', 'x.log': '' });
    p.release('between');
    assert.equal((await owner.done).code, 0);
    assert.equal(p.out.read('next'), p.out.read('first'));

    const killed = project(
      pipeline('true', 'until test -e "$OUT/go"; do sleep 0.02; done; hold between'),
      FILES,
    );
    const killing = killed.killAt('between', 'run');
    await until(() => spares(killed).length > 0);
    killed.out.write({ go: '' });
    await killing;
    await killed.json(0, 'resume');
    assert.deepEqual(spares(killed), []);
  });
});
