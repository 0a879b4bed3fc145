import assert from 'node:assert/strict';
import { DOCS, read } from '../docs/manual';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';

describe('pawl docs', () => {
  it('lists every page with its title', async () => {
    const { code, stdout } = await pawl(folder(), 'docs');
    assert.equal(code, 0);
    for (const page of DOCS)
      assert.match(stdout, new RegExp(`^${page.slice('docs/'.length, -'.md'.length)} +\\S`, 'm'));
    assert.match(stdout, /^cli +The command line$/m);
  });

  it("prints a page whole, but for its tables' padding", async () => {
    const { stdout } = await pawl(folder({ 'docs/language.md': 'Not this one' }), 'docs', 'language');
    const words = (text) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
    assert.equal(words(stdout), words(read('docs/language.md')));
    assert.doesNotMatch(stdout, /^\|.* {2}\|/m);
  });

  for (const [page, advice] of [
    ['gatse', ' Did you mean "gates"?'],
    ['gates.md#refs', ' Did you mean "gates"?'],
    ['../docs/gates', ' Did you mean "gates"?'],
    ['a-nights-work.md', ' Did you mean "guides/a-nights-work"?'],
    ['../README', ' Did you mean "README"?'],
    ['images', ''],
  ]) {
    it(`has no page "${page}"`, async () => {
      const { code, stdout, stderr } = await pawl(folder(), 'docs', page);
      assert.deepEqual([code, stdout], [2, '']);
      assert.equal(stderr.split('\n')[0], `error: The manual has no page "${page}".${advice}`);
    });
  }
});
