import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { folder, repository, Scratch } from '../../support/scratch';
import { onDisk, open, roundTrip } from './support';

describe('a restore is exact', () => {
  it('for CRLF under autocrlf and text attributes', async () => {
    const repo = repository({ '.gitattributes': '* text=auto\n*.bat text eol=crlf\n' });
    repo.git('config', 'core.autocrlf', 'true');
    repo.write({ 'a.txt': 'a\r\nb\r\n', 'b.bat': 'a\nb\r\n', 'c.txt': 'c\n' });
    await roundTrip(repo.dir, () => repo.write({ 'a.txt': 'a\nb\n', 'b.bat': 'a\nb\n', 'c.txt': 'c\r\n' }));
  });

  it('under clean filters, ident and encodings', async () => {
    const repo = repository({
      '.gitattributes': 'a filter=upper\nb ident\nc working-tree-encoding=UTF-16\n',
    });
    repo.git('config', 'filter.upper.clean', 'tr a-z A-Z');
    repo.write({ a: 'quiet', b: '$Id: mine $', c: 'odd' });
    await roundTrip(repo.dir, () => repo.write({ a: 'QUIET', b: '$Id$', c: 'other' }));
  });

  it('for executable bits, also where the repository ignores them', async () => {
    const repo = repository({ on: 'x', off: 'x' });
    repo.git('config', 'core.fileMode', 'false');
    chmodSync(repo.path('on'), 0o755);
    await roundTrip(repo.dir, () => {
      chmodSync(repo.path('on'), 0o644);
      chmodSync(repo.path('off'), 0o755);
    });
  });

  it('for links, and files that become links', async () => {
    const repo = repository({ a: 'a', b: 'b' });
    symlinkSync('a', repo.path('link'));
    symlinkSync('nowhere', repo.path('dangling'));
    await roundTrip(repo.dir, () => {
      for (const name of ['link', 'dangling', 'b']) rmSync(repo.path(name));
      repo.write({ link: 'a' });
      symlinkSync('a', repo.path('b'));
    });
  });

  it('for a file replaced by a folder, and a folder by a file', async () => {
    const repo = repository({ file: 'f', 'folder/deep/a': 'a' });
    await roundTrip(repo.dir, () => {
      for (const name of ['file', 'folder']) rmSync(repo.path(name), { recursive: true });
      repo.write({ 'file/deep/b': 'b', folder: 'f' });
    });
  });

  it('for names with spaces, newlines, accents and signs', async () => {
    const names = [
      ' a b ',
      'line\nbreak/x\n',
      'é/日本語',
      'e\u0301',
      '-rf',
      ':(top)*',
      'a\\b',
      '"q"',
      'git~1',
      '💀',
    ];
    const repo = repository().write(Object.fromEntries(names.map((name) => [name, name])));
    await roundTrip(repo.dir, () => {
      for (const name of names) rmSync(repo.path(name));
      rmSync(repo.path('é'), { recursive: true });
      repo.write({ 'line\nbreak/new\tname': '' });
    });
  });

  it('for names that are not UTF-8', async function () {
    if (process.platform !== 'linux') this.skip();
    const repo = repository();
    const at = (name) => Buffer.concat([Buffer.from(`${repo.dir}/`), Buffer.from(name, 'latin1')]);
    mkdirSync(at('caf\xe9'));
    writeFileSync(at('caf\xe9/\xff'), 'one');
    writeFileSync(at('caf\xe9/\xfe'), 'two');
    await roundTrip(repo.dir, () => {
      rmSync(at('caf\xe9/\xff'));
      writeFileSync(at('caf\xe9/\xfe'), 'changed');
      writeFileSync(at('\xc3\xa9\xc3'), 'new');
    });
  });

  it('for many files, empty ones and large ones', async () => {
    const many = (text) =>
      Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`d${n % 7}/${n}`, text.repeat(n)]));
    const repo = repository().write({ ...many('a\r\n'), large: Buffer.alloc(3_000_000, 'ab\0\n') });
    await roundTrip(repo.dir, () => repo.write({ ...many('b'), large: '' }));
  });

  it('in a repository with no commits, and outside any', async () => {
    const [fresh, plain] = [folder({ a: '1' }), folder()];
    fresh.git('init', '-q');
    await roundTrip(fresh.dir, () => fresh.write({ a: '2', 'b/c': '3' }), fresh.path('.git/pawl'));
    await roundTrip(plain.dir, () => plain.write({ a: '2', 'b/c': '3' }));
  });

  it('in a linked worktree', async () => {
    const repo = repository({ a: '1' });
    const linked = new Scratch(folder().path('linked'));
    repo.git('worktree', 'add', '-q', linked.dir);
    const files = await roundTrip(linked.dir, () => linked.write({ a: '2', b: '3' }), repo.path('.git/pawl'));
    assert.deepEqual(await files.covered(), ['a', 'b']);
    assert.equal(repo.read('a'), '1');
  });

  it('in a subfolder, leaving the rest alone', async () => {
    const repo = repository({ outside: '1', 'app/a': '1' });
    await roundTrip(repo.path('app'), () => repo.write({ outside: '2', 'app/a': '2', 'app/b/c': '3' }));
    assert.equal(repo.read('outside'), '2');
  });

  it('beside a submodule and nested repositories, which it leaves alone', async () => {
    const repo = repository({ a: '1' });
    repo.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '-q',
      'add',
      repository({ x: '1' }).dir,
      'lib/sub',
    );
    repo.git('clone', '-q', repository({ x: '1' }).dir, 'cloned');
    repo.git('init', '-q', 'bare [new]');
    const files = await open(repo.dir);
    assert.deepEqual(files.coverage.nested, ['bare [new]', 'cloned', 'lib/sub']);
    const start = await files.snapshot();
    repo.write({ 'lib/sub/x': '2', 'cloned/x': '2', 'bare [new]/x': '2' });
    rmSync(repo.path('bare [new]/.git'), { recursive: true });
    const expected = onDisk(repo.dir);
    repo.write({ a: '2' });
    assert.deepEqual((await files.goTo(start)).changes, [{ path: 'a', kind: 'modified' }]);
    assert.deepEqual(onDisk(repo.dir), expected);
  });

  it('after git clean -fdx', async () => {
    const repo = repository({ a: '1' }).write({ 'new/b': '2', c: '3' });
    await roundTrip(repo.dir, () => repo.git('clean', '-fdxq'), repo.path('.git/pawl'));
  });

  it('after .gitignore was rewritten', async () => {
    const repo = repository({ '.gitignore': '.env\n', a: '1' }).write({ '.env': 'secret' });
    const change = () =>
      repo.write({ '.gitignore': 'a\nhidden\n', a: '2', hidden: 'x', 'b/.gitignore': '*', 'b/c': '' });
    const files = await roundTrip(repo.dir, change);
    assert.deepEqual(await files.covered(), ['.gitignore', 'a', 'b/.gitignore', 'b/c', 'hidden']);
  });

  it("and changes nothing in the user's git directory", async () => {
    const repo = repository({ a: '1', b: '1' });
    repo.write({ a: 'stashed' }).git('stash', '-q');
    repo.write({ b: 'staged' }).git('add', 'b');
    const before = onDisk(repo.path('.git'));
    await roundTrip(repo.dir, () => repo.write({ a: '2', c: '3' }));
    assert.deepEqual(onDisk(repo.path('.git')), before);
  });
});
