import assert from 'node:assert/strict';
import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs';
import { openCheckpoints } from '../../../runtime/git/checkpoints/checkpoints';
import { folder } from '../../support/scratch';

/** Merges two edits of `base`, and gives the conflicts or a folder that holds the result. */
async function merged(base, ours, theirs) {
  const dir = folder();
  const coverage = { ignore: [], tracked: [], nested: [] };
  const files = await openCheckpoints({ store: folder().dir, root: dir.dir, coverage, lockFds: [] });
  const treeAfter = (edit) => {
    for (const name of readdirSync(dir.dir)) rmSync(dir.path(name), { recursive: true });
    edit(dir.write(base));
    return files.snapshot();
  };
  const trees = [await treeAfter(() => {}), await treeAfter(ours), await treeAfter(theirs)];
  const result = await files.merge(...trees);
  if (result.tree) await files.restore(trees[2], result.tree);
  return result.conflicts ?? dir;
}

const write = (files) => (dir) => dir.write(files);
const remove = (name) => (dir) => rmSync(dir.path(name), { recursive: true });

describe('a merge', () => {
  it('keeps both sides, byte for byte, where they touch other lines or only the mode', async () => {
    const dir = await merged(
      { text: 'a\r\nb\r\nc', script: 'x', same: '1' },
      write({ text: 'A\r\nb\r\nc', script: 'y', same: '2' }),
      (theirs) => chmodSync(theirs.write({ text: 'a\r\nb\r\nC', same: '2' }).path('script'), 0o755),
    );
    assert.deepEqual(
      ['text', 'script', 'same'].map((name) => dir.read(name)),
      ['A\r\nb\r\nC', 'y', '2'],
    );
    assert.ok(statSync(dir.path('script')).mode & 0o100);
  });

  for (const [name, base, ours, theirs] of [
    ['one line', { f: 'a\n' }, write({ f: 'b\n' }), write({ f: 'c\n' })],
    [
      'a file that is not text',
      { f: 'a\0\n1\n2\n3\nz' },
      write({ f: 'b\0\n1\n2\n3\nz' }),
      write({ f: 'a\0\n1\n2\n3\ny' }),
    ],
    ['a file that both add', {}, write({ f: 'b' }), write({ f: 'c' })],
    ['an edit against a deletion', { f: 'a' }, remove('f'), write({ f: 'c' })],
    ['a deletion against an edit', { f: 'a' }, write({ f: 'c' }), remove('f')],
    ['a file against a folder', {}, write({ f: 'b' }), write({ 'f/g': 'c' })],
    ['a folder against a file', {}, write({ 'f/g': 'c' }), write({ f: 'b' })],
  ]) {
    it(`is a conflict over ${name}`, async () => {
      assert.deepEqual(await merged(base, ours, theirs), ['f']);
    });
  }
});
