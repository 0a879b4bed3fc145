import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { folder, repository, Scratch } from '../../support/scratch';
import { onDisk, open } from './support';

const MANY = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`many/${i}`, `file ${i}\n`]));

/** Takes a snapshot, and restores it where neither the files nor the user's repository are left. */
async function assertWhole(root) {
  const files = await open(root.dir);
  const [before, tree] = [onDisk(root.dir), await files.snapshot()];
  for (const name of readdirSync(root.dir)) rmSync(root.path(name), { recursive: true });
  await files.goTo(tree);
  assert.deepEqual(onDisk(root.dir), before);
  return files;
}

describe('a first snapshot of many files', () => {
  it("takes the repository's objects as they are, under any path, and none that no file has", async () => {
    const made = repository({ ...MANY, gone: 'an old secret' });
    const root = new Scratch(folder().path('a:b "c\\d'));
    renameSync(made.dir, root.dir);
    const [gone, kept] = ['gone', 'many/1'].map((path) => root.git('rev-parse', `HEAD:${path}`));
    rmSync(root.path('gone'));
    // Pawl always compresses, so this size can only have come from here.
    root.git('-c', 'pack.compression=0', 'repack', '-qadF');
    const sizes = (git) =>
      git.git('cat-file', '--batch-all-objects', '--batch-check=%(objectname) %(objectsize:disk)');
    const size = sizes(root).match(`${kept} \\d+`)[0];
    const { objects } = await assertWhole(root);
    assert.ok(sizes(objects).split('\n').includes(size));
    assert.ok(!sizes(objects).includes(gone));
  });

  it('keeps the trees of many folders in a pack, and writes none of them again', async () => {
    const root = repository(Object.fromEntries(Object.keys(MANY).map((path) => [`${path}/file`, path])));
    const { objects, snapshot } = await assertWhole(root);
    assert.match(objects.git('count-objects', '-v'), /^count: [01]$/m);
    assert.match(objects.git('count-objects', '-v'), /^in-pack: 202$/m);
    await snapshot();
    assert.match(objects.git('count-objects', '-v'), /^in-pack: 202$/m);
  });

  it('holds the bytes on disk, whatever the repository says of them', async () => {
    const root = repository({ ...MANY, '.gitattributes': 'crlf text\n', crlf: 'a\r\n', hidden: 'old' });
    root.git('update-index', '--assume-unchanged', 'hidden');
    await assertWhole(root.write({ hidden: 'new', untracked: 'u' }));
  });

  it('does without a repository that is damaged', async () => {
    const root = repository(MANY);
    const id = root.git('rev-parse', 'HEAD:many/1');
    const file = root.path('.git/objects', id.slice(0, 2), id.slice(2));
    const bytes = readFileSync(file);
    rmSync(file);
    writeFileSync(file, bytes.subarray(0, -6));
    await assertWhole(root);
  });

  it('does without one that names its objects by SHA-256', async () => {
    const root = folder(MANY);
    root.git('init', '-q', '--object-format=sha256');
    root.commit().git('repack', '-qad');
    await assertWhole(root);
  });
});
