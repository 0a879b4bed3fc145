import assert from 'node:assert/strict';
import { protectedBy, protectsInside } from '../../../runtime/git/plumbing/globs';

describe('protect', () => {
  const cases = [
    [['test/**'], ['test/a', 'test/.hidden/b', 'test/new\nline', 'test/\n/a'], ['tests/a', 'src/test/a']],
    [['./test/'], ['test', 'test/a/b'], ['test.js']],
    [['packages/*/test'], ['packages/a/test/b'], ['packages/a/src/b']],
    [['**/*.{test,spec}.ts'], ['a.test.ts', '.b/c.spec.ts'], ['a.ts']],
    [['!test/snapshots', 'test'], ['test/a'], ['test/snapshots/a', 'src/a']],
    [['app/(admin)/[id]/**'], ['app/(admin)/[id]/page.tsx'], ['app/admin/[id]/page.tsx']],
    [['src/!(*.md)'], ['src/a.ts'], ['src/a.md']],
    [['.'], ['a', '.b/c'], []],
    [['!a'], [], ['a', 'b']],
  ];
  for (const [globs, yes, no] of cases) {
    it(`reads ${globs.join(' ')}`, () => assert.deepEqual([...yes, ...no].filter(protectedBy(globs)), yes));
  }

  it('finds a glob that points into a nested repository', () => {
    const nested = ['vendor/lib'];
    for (const glob of ['vendor/lib', './vendor/lib/', 'vendor/lib/**/*.c'])
      assert.deepEqual(protectsInside(['test', glob], nested), { glob, repository: 'vendor/lib' });
    assert.equal(protectsInside(['vendor/**', 'vendor/library', '**/lib', '!vendor/lib'], nested), undefined);
  });
});
