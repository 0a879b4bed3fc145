import assert from 'node:assert/strict';
import { renderGlob } from '../../../runtime/core/render/protect';
import { protectedBy } from '../../../runtime/git/plumbing/globs';

const render = (before, item, after) =>
  renderGlob('glob', [before, { cel: 'item' }, after], {
    inputs: {},
    run: { id: 'r' },
    stages: () => undefined,
    item,
  });

describe('a value in a glob of protect', () => {
  it('matches itself and nothing else', () => {
    const signs = [...'a1*?[]{}()!@+|,"\'^$.-:# \né'];
    const pairs = signs
      .flatMap((first) => signs.map((second) => first + second))
      .filter((name) => name !== '..');
    const names = [
      ...pairs,
      'a[1]',
      '!x',
      '{a,1}',
      '@(a)',
      '!(a)',
      '(admin)',
      '[[:alpha:]]',
      '[...slug]',
      'a',
      '***',
    ];
    for (const name of names) {
      for (const [before, after] of [
        ['', ''],
        ['m/', '/**'],
      ]) {
        const covers = protectedBy([render(before, name, after).value]);
        assert.deepEqual(
          names.filter((other) => covers(`${before}${other}/f`)),
          [name],
        );
      }
    }
  });

  for (const item of ['', '..', 'a/../b', 'a\\b', null, { name: 'a' }])
    it(`cannot be ${JSON.stringify(item)}`, () => assert.equal(render('!m/', item, '/**').ok, false));
});
