import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { openCheckpoints } from '../../../runtime/git/checkpoints/checkpoints';
import { makeCommit } from '../../../runtime/git/commits/commits';
import { readCoverage } from '../../../runtime/git/coverage/covered-files';
import { findRepository } from '../../../runtime/git/repository/repository';
import { folder, repository } from '../../support/scratch';

/** `save` writes files, removing those that are null, and gives the checkpoint. */
async function workspace(files) {
  const repo = repository(files);
  const store = folder().dir;
  const coverage = await readCoverage(repo.dir);
  const checkpoints = await openCheckpoints({ store, root: repo.dir, coverage, lockFds: [] });
  const committer = {
    store,
    repository: findRepository(repo.dir),
    root: '',
    lockFds: [],
    isExcluded: () => false,
  };
  const warnings = [];
  return {
    repo,
    warnings,
    save(changes = {}) {
      for (const [path, text] of Object.entries(changes)) {
        if (text === null) rmSync(repo.path(path), { recursive: true });
        else repo.write({ [path]: text });
      }
      return checkpoints.snapshot();
    },
    commit: (change) =>
      makeCommit(
        committer,
        repo.git('rev-parse', 'HEAD'),
        { stage: 's', message: 'Work', time: 1e12, ...change },
        (text) => warnings.push(text),
      ),
    log: (head) =>
      repo
        .git(
          'log',
          '--reverse',
          '--no-renames',
          '--name-status',
          '--format=%s|%(trailers:separator=)',
          `HEAD..${head}`,
        )
        .split(/\n+/),
  };
}

describe('a commit with spans', () => {
  it("has the stage's own changes, between those that others made to the same files", async () => {
    const w = await workspace({ shared: '0', fixed: '0', undone: '0', theirs: '0', old: '0' });
    const from = await w.save();
    const first = {
      from: await w.save({ shared: 'person', theirs: 'person', left: 'over' }),
      to: await w.save({ shared: 'stage', undone: '1', old: null, extra: '1' }),
    };
    const second = {
      from: await w.save({ between: 'person' }),
      to: await w.save({ undone: '0', fixed: 'stage' }),
    };
    const change = {
      from,
      to: await w.save({ fixed: 'person', extra: null, late: 'person' }),
      spans: [first, second],
    };
    const head = await w.commit(change);
    assert.deepEqual(w.log(head), [
      ...['Changes made before s|', 'M\tshared'],
      ...['Work|Pawl-Stage: s', 'A\textra', 'M\tfixed', 'D\told', 'M\tshared'],
      ...['Changes made after s|', 'D\textra', 'M\tfixed'],
    ]);
    const show = (...names) => names.map((name) => w.repo.git('show', `${head}${name}`));
    assert.deepEqual(show('~2:shared', '~1:shared', '~1:fixed', ':fixed'), [
      'person',
      'stage',
      'stage',
      'person',
    ]);
    await w.save({ shared: 'later', '.gitignore': '*', '.gitattributes': '* ident text' });
    assert.equal(await w.commit(change), head);
  });

  it('is not made where only others changed files, and has everything without spans', async () => {
    const w = await workspace({ a: '0' });
    const [from, to] = [await w.save(), await w.save({ a: '1', b: '1' })];
    for (const spans of [[], [{ from: to, to }]])
      assert.equal(await w.commit({ from, to, spans }), w.repo.git('rev-parse', 'HEAD'));
    assert.deepEqual(w.log(await w.commit({ from, to })), ['Work|Pawl-Stage: s', 'M\ta', 'A\tb']);
  });

  it('swaps files and folders', async () => {
    const w = await workspace({ file: '0', 'folder/x': '0' });
    const from = await w.save();
    const first = { from, to: await w.save({ file: null, 'file/x': '1', folder: null, 'both/x': '1' }) };
    const second = { from: await w.save({ both: null }), to: await w.save({ folder: '1', both: '1' }) };
    const head = await w.commit({ from, to: second.to, spans: [first, second] });
    assert.equal(w.repo.git('ls-tree', '-r', '--name-only', head), 'both\nfile/x\nfolder');
  });

  it("puts what the stage found through the stage's new filter, and sees no change in the filter alone", async () => {
    const w = await workspace({ 'clean.sec': 'a', '.gitattributes': '' });
    w.repo.git('config', 'filter.crypt.clean', 'tr a-z n-za-m');
    const from = await w.save({ 'mine.sec': 'plain', '.gitattributes': '# Mine' });
    const to = await w.save({
      '.gitattributes': '*.sec filter=crypt',
      'clean.sec': 'b',
      'mine.sec': 'plainer',
    });
    const head = await w.commit({ from, to, spans: [{ from, to }] });
    assert.deepEqual(w.log(`${head}~`), ['Changes made before s|', 'M\t.gitattributes', 'A\tmine.sec']);
    assert.deepEqual(
      ['mine.sec', '.gitattributes'].map((name) => w.repo.git('show', `${head}~:${name}`)),
      ['cynva', '# Mine'],
    );
  });

  it("has a new repository's files as plain ones, leaves a submodule as it is, and says both", async () => {
    const w = await workspace({ a: '0' });
    const [from, to] = [await w.save(), await w.save({ 'app/main': '1', 'lib/edit': '1' })];
    w.repo.git('init', '-q', 'app');
    w.repo.git('update-index', '--add', '--cacheinfo', `160000,${w.repo.git('rev-parse', 'HEAD')},lib`);
    w.repo.git('commit', '-qm', 'Submodule');
    assert.deepEqual(w.log(await w.commit({ from, to, spans: [{ from, to }] })), [
      'Work|Pawl-Stage: s',
      'A\tapp/main',
    ]);
    assert.match(w.warnings.join('\n'), /submodule lib\..*\n.*app, which is a git repository.*plain files/);
  });
});
