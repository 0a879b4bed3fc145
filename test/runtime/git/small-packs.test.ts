import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { ObjectStore } from '../../../runtime/git/plumbing/object-store';
import { asLines, joinSmallPacks, packFolder } from '../../../runtime/git/plumbing/packs';
import { runGit } from '../../../runtime/git/plumbing/run-git';
import { folder } from '../../support/scratch';

describe('small packs', () => {
  it('are joined into one that has all their objects', async () => {
    const { dir } = folder();
    const objects = await ObjectStore.open(dir, dir, []);
    const texts = Array.from({ length: 100 }, (_, at) => `file ${at}`);
    const commands = texts.map(
      (text, at) => `blob\nmark :${at + 1}\ndata ${text.length}\n${text}\nget-mark :${at + 1}\ncheckpoint\n`,
    );
    const git = { ...objects.git, settings: { 'fastimport.unpackLimit': '0', 'core.fsync': 'none' } };
    const ids = (await runGit(git, ['fast-import', '--quiet'], Buffer.from(commands.join(''))))
      .toString()
      .trim()
      .split('\n');
    const packs = () => readdirSync(packFolder(objects)).filter((name) => name.endsWith('.pack')).length;
    assert.equal(packs(), 100);
    await joinSmallPacks(objects);
    assert.equal(packs(), 1);
    assert.deepEqual(
      (await runGit(git, ['cat-file', '--batch'], asLines(ids))).toString().match(/^file \d+$/gm),
      texts,
    );
  });
});
