import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadRun } from '../../../runtime/operations/bundles/load';
import type { RunSummary } from '../../../runtime/summary';
import { startPawl } from '../../support/pawl';
import { type Project, plainProject, project } from '../../support/project';
import { folder, Scratch } from '../../support/scratch';
import { APPROVAL, cloneOf, filesIn, journalOf, killedAtChange, rewritten } from './support';

const PACK = '{"kind":"checkpoints"}\n';

describe('pawl export and load', () => {
  let origin: Project;
  let run: RunSummary;
  let file: string;
  let body: string;
  before(async () => {
    origin = project(APPROVAL, { 'old.txt': 'old' }).commit('Second');
    run = await origin.json(3, 'run');
    file = folder().path('run.pawl');
    await origin.json(0, 'export', run.id, file);
    body = readFileSync(file, 'latin1').slice(0, -65);
  });

  /** A bundle with a checksum that fits. */
  function sealed(text) {
    const bytes = Buffer.from(text, 'latin1');
    return folder({ b: Buffer.concat([bytes, Buffer.from(`${hash('sha256', bytes)}\n`)]) }).path('b');
  }
  const withEntries = (...entries) =>
    sealed(
      body.replace(PACK, () => `${entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')}${PACK}`),
    );
  function withStart(fields) {
    const old = readFileSync(journalOf(run.dir));
    const change = (events) => events.map((e) => (e.type === 'run-started' ? { ...e, ...fields } : e));
    const journal = rewritten(old, change);
    const entry = (bytes) =>
      `"journal.jsonl","size":${bytes.length},"executable":false}\n${bytes.toString('latin1')}`;
    assert.ok(body.includes(entry(old)));
    return sealed(body.replace(entry(old), () => entry(journal)));
  }

  it('takes a waiting run to a fresh clone, where it is approved and finishes', async () => {
    const clone = cloneOf(origin).write({ 'mine.txt': 'mine' });
    const loaded = await clone.json(0, 'load', file, '--restore');
    assert.deepEqual([loaded.status, loaded.workspace, loaded.waiting], ['waiting', clone.dir, run.waiting]);
    assert.deepEqual(
      [clone.read('out.txt'), clone.has('old.txt'), clone.has('mine.txt')],
      ['built\n', false, false],
    );
    const [attempt] = readdirSync(join(loaded.dir, 'attempts'));
    const folderOfAttempt = new Scratch(join(loaded.dir, 'attempts', attempt));
    assert.equal(folderOfAttempt.read('artifacts/latest'), 'kept\n');
    assert.equal(readlinkSync(folderOfAttempt.path('artifacts/latest')), 'report');
    assert.deepEqual([folderOfAttempt.has('outputs'), new Scratch(loaded.dir).has('bin')], [false, false]);
    assert.match((await clone.pawl('logs')).stdout, /said/);

    assert.equal((await clone.json(0, 'approve')).status, 'passed');
    assert.equal(clone.read('shipped.txt'), 'built\n');
    assert.deepEqual(origin.trace, ['build', 'ship']);
    assert.equal(origin.has('shipped.txt'), false);
    assert.equal((await clone.json(2, 'load', file)).error.code, 'bundle-diverges');

    // What the load replaced is a rescue.
    const rescue = readFileSync(journalOf(loaded.dir), 'utf8').match(/"cause":"load","rescue":"(\w+)"/)[1];
    assert.equal(clone.git('--git-dir=.git/pawl/files.git', 'show', `${rescue}:mine.txt`), 'mine');
  });

  it('works in a shallow clone, and back in the store that the run came from', async () => {
    const home = cloneOf(origin);
    await home.json(0, 'load', file);
    const [out, back] = [folder().path('out'), folder().path('back')];
    await home.json(0, 'export', run.id, out);
    const shallow = cloneOf(home.commit('Third'), '--depth=1');
    await shallow.json(0, 'load', out);
    await shallow.json(0, 'approve');
    await shallow.json(0, 'export', run.id, back);
    assert.equal((await home.json(0, 'load', back)).status, 'passed');
    assert.equal(home.read('shipped.txt'), 'built\n');
    assert.equal((await home.json(0, 'logs')).logs.length, 1);
  });

  it('carries a run that has no repository', async () => {
    const [from, to] = [plainProject(APPROVAL), plainProject(APPROVAL, { 'out.txt': 'theirs' })];
    const { id } = await from.json(3, 'run');
    await from.json(0, 'export', id, to.path('b'));
    assert.match((await to.pawl('load', 'b')).stdout, /no file checkpoints/);
    assert.equal((await to.json(0, 'approve')).workspace, to.dir);
  });

  it('is finished by the same command, wherever it is killed', async () => {
    for (const n of [6, 10, 12, 14]) {
      const clone = cloneOf(origin);
      assert.equal((await startPawl(clone, ['load', file], killedAtChange(n)).done).signal, 'SIGKILL');
      assert.equal((await loadRun(file, clone.dir)).status, 'waiting');
      assert.deepEqual([clone.read('out.txt'), clone.has('old.txt')], ['built\n', false]);
    }
  });

  it('refuses a bundle that is damaged, cut short or foreign, and changes nothing', async () => {
    const whole = readFileSync(file);
    const flipped = Buffer.from(whole);
    flipped[whole.length >> 1] ^= 1;
    const bad = folder({ flipped, short: whole.subarray(0, -1), text: 'hello\n', newer: 'pawl bundle 3\n' });
    const clone = cloneOf(origin);
    const codes = {
      flipped: 'damaged-bundle',
      short: 'damaged-bundle',
      text: 'not-a-bundle',
      missing: 'not-a-bundle',
      newer: 'newer-bundle',
    };
    for (const [name, code] of Object.entries(codes))
      await assert.rejects(loadRun(bad.path(name), clone.dir), { code, kind: 'refused' });
    const other = project(APPROVAL, { other: '' });
    assert.equal((await other.json(2, 'load', file)).error.code, 'foreign-bundle');
    await assert.rejects(loadRun(file, cloneOf(other, '--depth=1').dir), /--unshallow/);
    for (const each of [clone, other])
      assert.deepEqual([each.has('.git/pawl'), each.has('out.txt')], [false, false]);
  });

  it('writes nothing outside the store and the workspace, whatever a bundle says', async () => {
    const outside = folder();
    const clone = cloneOf(origin);
    symlinkSync(outside.dir, clone.path('link'));
    const artifacts = `attempts/${readdirSync(join(run.dir, 'attempts'))[0]}/artifacts`;
    const empty = (path) => ({ kind: 'file', path, size: 0 });
    const link = (path) => ({ kind: 'link', path, target: outside.dir });
    const scratch = folder();
    scratch.git('init', '-q');
    const git = (input, ...args) => execFileSync('git', args, { cwd: scratch.dir, input });
    const blob = git('x', 'hash-object', '-w', '--stdin').toString().trim();
    const tree = git(`100644 blob ${blob}\t..\n`, 'mktree');
    const escaping = git(tree, 'pack-objects', '-q', '--revs', '--stdout').toString('latin1');
    const packAt = body.indexOf(PACK) + PACK.length;
    const bundles = [
      withEntries(empty(`${artifacts}/${'../'.repeat(10)}${basename(outside.dir)}/x`)),
      withEntries(empty(outside.path('x'))),
      withEntries(link(`${artifacts}/l`), empty(`${artifacts}/l/x`)),
      withEntries({ ...link(`${artifacts}/l`), target: outside.path('x') }, empty(`${artifacts}/l`)),
      withEntries(link('attempts/99-ship')),
      withEntries(empty('stop-hook')),
      withEntries(empty('processes')),
      sealed(body.replace(`"run":"${run.id}"`, '"run":"../x"')),
      sealed(body.replace('"workspace":""', `"workspace":"../${basename(outside.dir)}"`)),
      sealed(body.replace('"workspace":""', '"workspace":".git"')),
      sealed(body.replace('"workspace":""', '"workspace":"link"')),
      sealed(body.slice(0, packAt) + escaping),
      sealed(body.slice(0, -30)),
      withStart({ id: 'another' }),
      withStart({ tree: '--output=x' }),
      withStart({ coverage: { ignore: [], nested: [], tracked: ['../x'] } }),
    ];
    for (const bundle of bundles)
      await assert.rejects(loadRun(bundle, clone.dir, { discard: true }), { kind: 'refused' });
    assert.deepEqual(readdirSync(clone.path('.git/pawl/runs')), []);
    assert.equal(clone.has('.git/pawl/files.git'), false);

    const worktree = { path: outside.dir, root: '' };
    const elsewhere = withStart({
      location: { workspace: outside.dir, pipeline: 'pipeline.yaml', sources: [], worktree },
    });
    assert.equal((await loadRun(elsewhere, clone.dir, { discard: true })).workspace, clone.dir);
    assert.equal((await clone.json(0, 'approve')).status, 'passed');
    assert.deepEqual(readdirSync(outside.dir), []);
  });

  it('writes a bundle whole or not at all, and only over another', async () => {
    const out = folder({ 'notes.txt': 'mine' });
    assert.equal(
      (await origin.json(2, 'export', run.id, out.path('notes.txt'))).error.code,
      'bad-destination',
    );
    const broken = cloneOf(origin);
    await loadRun(file, broken.dir);
    const packs = broken.path('.git/pawl/files.git/objects/pack');
    for (const name of readdirSync(packs)) rmSync(join(packs, name));
    await broken.json(5, 'export', run.id, out.path('run.pawl'));
    assert.deepEqual(filesIn(out.dir), { 'notes.txt': 4 });
  });
});
