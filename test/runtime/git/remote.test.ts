// The transport, against real git on loopback.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { ObjectStore } from '../../../runtime/git/plumbing/object-store';
import { makeCommit } from '../../../runtime/git/remote/make-commit';
import { Remote } from '../../../runtime/git/remote/remote';
import { bareRepository, gitDaemon, gitOverHttp } from '../../support/git-server';
import { folder, repository, Scratch } from '../../support/scratch';
import { open, withEnv } from './support';

const REF = 'refs/pawl/runs/a';

async function side(given, clone = repository(), store = folder().dir) {
  const objects = await ObjectStore.open(store, store, []);
  const remote = await Remote.open(given, clone.dir, objects);
  const commit = (text, parent = null) =>
    makeCommit(objects, parent, [{ path: 'a/file', bytes: Buffer.from(text) }]);
  return { remote, objects, commit, files: new Scratch(objects.gitDir) };
}

describe('a git remote', () => {
  it('swaps a ref only from the commit that is expected, and leaves no ref in the store', async () => {
    const { url, bare } = await gitDaemon();
    const [a, b] = [await side(url), await side(url)];
    const first = await a.commit('one');
    assert.deepEqual(await b.remote.fetch([REF]), new Map());
    assert.equal(await a.remote.push(REF, first, null), 'pushed');
    assert.equal(await a.remote.push(REF, first, null), 'pushed');
    assert.equal(await b.remote.push(REF, await b.commit('other'), null), 'lost');
    assert.deepEqual(await b.remote.fetch(['refs/pawl/*']), new Map([[REF, first]]));
    const second = await b.commit('two', first);
    assert.equal(await b.remote.push(REF, second, first), 'pushed');
    assert.equal(await a.remote.push(REF, await a.commit('late', first), first), 'lost');
    assert.deepEqual(await a.remote.fetch([REF], [first]), new Map([[REF, second]]));
    assert.equal(a.files.git('show', `${second}:a/file`), 'two');
    assert.equal(a.files.git('for-each-ref'), '');
    assert.equal(await a.remote.remove(new Map([[REF, first]])), 'lost');
    assert.equal(await a.remote.remove(await a.remote.list('refs/pawl/')), 'removed');
    assert.equal(bare.git('for-each-ref'), '');
  });

  it('loses a swap to a push that arrives after the refs were offered', async () => {
    const server = await gitDaemon();
    const [a, b] = [await side(server.url), await side(server.bare.dir)];
    server.beforePush = async () => b.remote.push(REF, await b.commit('first'), null);
    assert.equal(await a.remote.push(REF, await a.commit('second'), null), 'lost');
  });

  it('settles a push whose answer was lost', async () => {
    const server = await gitDaemon();
    const { remote, commit } = await side(server.url);
    let dropped = 0;
    server.dropsAnswer = () => ++dropped;
    assert.deepEqual([await remote.push(REF, await commit('one'), null), dropped], ['pushed', 1]);
  });

  for (const depth of [[], ['--depth=1']]) {
    it(`sends neither what the remote has of the repository nor what it sent before ${depth}`, async () => {
      const server = await gitDaemon();
      const files = Array.from({ length: 300 }, (_, at) => [`src/${at}`, randomBytes(1000)]);
      repository().write(Object.fromEntries(files)).commit().git('push', server.bare.dir, 'main');
      const clone = folder();
      clone.git('clone', '-q', ...depth, `file://${server.bare.dir}`, '.');
      const { snapshot, store } = await open(clone.write({ new: 'work' }).dir);
      const { remote, objects } = await side(server.url, clone, store);
      let parent = null;
      for (const text of ['one', 'two']) {
        clone.write({ 'src/7': text });
        const commit = await makeCommit(objects, parent, [{ path: 'files', tree: await snapshot() }]);
        server.received = 0;
        assert.equal(await remote.push(REF, commit, parent), 'pushed');
        assert.ok(server.received < (parent ? 1500 : 12_000), `${server.received} bytes`);
        parent = commit;
      }
      const other = await side(server.url);
      await other.remote.fetch([REF]);
      assert.equal(other.files.git('show', `${parent}:files/src/7`), 'two');
      server.bare.git('fsck', '--strict');
    });
  }

  it('takes in no tree that leads out of its folder', async () => {
    const bare = bareRepository();
    const write = (type, input) =>
      execFileSync('git', ['hash-object', '-w', '--literally', '--stdin', '-t', type], {
        cwd: bare.dir,
        input,
      })
        .toString()
        .trim();
    const tree = write(
      'tree',
      Buffer.concat([Buffer.from('100644 ..\0'), Buffer.from(write('blob', 'x'), 'hex')]),
    );
    bare.git('update-ref', REF, bare.git('commit-tree', '-m', 'Bad', tree));
    const { remote, files } = await side(bare.dir);
    await assert.rejects(remote.fetch([REF]), { code: 'remote-damaged' });
    assert.throws(() => files.git('cat-file', '-e', tree));
  });

  it('tells a refusal from a remote that is out of reach or hangs, and waits for one that progresses', async () => {
    const server = await gitDaemon();
    const { remote, commit } = await side(server.url);
    const push = async (patience = {}) => remote.push(REF, await commit('one'), null, patience);
    server.mode = 'down';
    await assert.rejects(push(), { code: 'remote-unreachable' });
    server.mode = 'silent';
    await assert.rejects(push({ silenceMs: 200 }), { code: 'remote-hangs' });
    await assert.rejects(push({ signal: AbortSignal.timeout(100) }), { name: 'TimeoutError' });
    server.mode = 'up';
    const hook = (script) =>
      server.bare.write({ 'hooks/pre-receive': `#!/bin/sh\n${script}` }).executable('hooks/pre-receive');
    hook('echo Only branches here; exit 1');
    await assert.rejects(push(), { code: 'remote-refused', message: /Only branches here/ });
    hook('for i in $(seq 30); do echo working; sleep 0.2; done');
    assert.equal(await push({ silenceMs: 5000 }), 'pushed');
  });

  it("uses the person's header, credential helper and insteadOf, and none of their hooks", async () => {
    const { url, authorization } = await gitOverHttp('ada:sesame');
    const hooks = folder({ 'pre-push': '#!/bin/sh\nexit 1', 'reference-transaction': '#!/bin/sh\nexit 1' });
    hooks
      .executable('pre-push', 'reference-transaction')
      .write({ config: `[core]\nhooksPath = ${hooks.dir}\n` });
    const ways = {
      [`http.${url}.extraheader`]: `Authorization: ${authorization}`,
      'credential.helper': '!printf "username=ada\\npassword=sesame\\n"; :',
    };
    for (const [at, way] of Object.entries(ways).entries()) {
      const clone = repository();
      clone.git('remote', 'add', 'origin', 'work:repo');
      clone.git('config', `url.${url.replace(/repo$/, '')}.insteadOf`, 'work:');
      clone.git('config', ...way);
      await withEnv({ GIT_CONFIG_GLOBAL: hooks.path('config') }, async () => {
        const { remote, commit } = await side('origin', clone);
        assert.equal(await remote.push(REF + at, await commit('one'), null), 'pushed');
        assert.equal((await remote.fetch([REF + at])).size, 1);
      });
      assert.equal(clone.git('for-each-ref', '--format=%(refname)'), 'refs/heads/main');
    }
  });

  it('asks for no password, and repeats none', async () => {
    const { url } = await gitOverHttp('ada:sesame');
    const tools = folder({ ask: '#!/bin/sh\ntouch "$0.ran"; echo sesame' }).executable('ask');
    await withEnv({ GIT_ASKPASS: tools.path('ask'), SSH_ASKPASS: tools.path('ask') }, async () => {
      for (const user of ['', 'ada:wrong-word@', 'wrong-word@']) {
        const { remote } = await side(url.replace('//', `//${user}`));
        const error = await remote.list('refs/').catch((thrown) => thrown);
        assert.deepEqual([error.code, remote.name], ['remote-needs-password', url]);
        assert.doesNotMatch(error.message, /wrong-word/);
      }
    });
    assert.equal(tools.has('ask.ran'), false);
  });

  it("runs the person's ssh command, with no terminal and no askpass", async () => {
    const ssh =
      '#!/bin/sh\necho "$SSH_ASKPASS_REQUIRE $( (: </dev/tty) 2>/dev/null || echo none)" > "$0.saw"\necho "git@host: Permission denied (publickey)." >&2; exit 255';
    const clone = repository({ ssh }).executable('ssh');
    clone.git('config', 'core.sshCommand', clone.path('ssh'));
    const { remote } = await side('git@host.invalid:repo', clone);
    await assert.rejects(remote.list('refs/'), { code: 'remote-needs-password' });
    assert.equal(clone.read('ssh.saw'), 'never none\n');
  });

  it('takes no name for a flag', async () => {
    for (const given of ['--upload-pack=touch x', '-o/x', 'orign', ''])
      await assert.rejects(side(given), { code: 'unknown-remote' });
  });
});
