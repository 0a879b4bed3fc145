import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { escapeBytes, unescapeBytes } from '../../../runtime/system/byte-escapes';
import { folder } from '../../support/scratch';
import { onDisk, open } from './support';

const runs = (count) => ({ seed: 2026, numRuns: count * Number(process.env.PAWL_TEST_SCALE ?? 1) });
const pathOf = (names, maxLength) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength }).map((parts) => parts.join('/'));

/** Replaces all that a folder holds. An entry that clashes with an earlier one is left out. */
function fill(root, entries) {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
  const taken = [];
  for (const { path, kind, content } of entries) {
    if (taken.some((other) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`))) continue;
    taken.push(path);
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (kind === 'link') symlinkSync(content.length % 2 ? 'a' : 'b c', file);
    else writeFileSync(file, content);
    if (kind === 'program') chmodSync(file, 0o755);
  }
}

describe('for any', () => {
  it('bytes, a name leads back to them through JSON', () => {
    const piece = fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat(pieces);
      assert.deepEqual(unescapeBytes(JSON.parse(JSON.stringify(escapeBytes(bytes)))), bytes);
    });
    fc.assert(property, runs(500));
  });

  it('two trees, a restore goes from one to the other and its rescue goes back', async () => {
    const entry = fc.record({
      path: pathOf(['a', 'b c', 'é\n'], 3),
      kind: fc.constantFrom('file', 'program', 'link'),
      content: fc.uint8Array({ maxLength: 2 }),
    });
    const root = folder().dir;
    const files = await open(root);
    const tree = fc.array(entry, { maxLength: 8 });
    const property = fc.asyncProperty(tree, tree, async (first, second) => {
      fill(root, first);
      const [before, start] = [onDisk(root), await files.snapshot()];
      fill(root, second);
      const after = onDisk(root);
      const { rescue } = await files.goTo(start);
      assert.deepEqual(onDisk(root), before);
      await files.goTo(rescue);
      assert.deepEqual(onDisk(root), after);
    });
    await fc.assert(property, runs(20));
  });

  it('ignore rules, a subfolder covers what git would add', async () => {
    const rule = fc
      .tuple(
        fc.constantFrom('', '', '/', '!', '!/'),
        pathOf(['a', '[b]', '\\[b]', 'f', '*', '**', '?', '[!a]*', '*.o', '#c'], 3),
        fc.constantFrom('', '', '/', ' ', '\r'),
      )
      .map((parts) => parts.join(''));
    const rules = fc.array(rule, { maxLength: 3 }).map((lines) => lines.join('\n'));
    const places = [
      '.git/info/exclude',
      ...['', 'a/', 'a/[b]/', 'a/[b]/a/', 'a/[b]/[b]/'].map((at) => `${at}.gitignore`),
    ];
    const repo = folder();
    repo.git('init', '-q');
    for (const at of ['', 'a/', '[b]/', 'b/', 'a/a/', 'a/[b]/', '[b]/a/'])
      repo.write({ [`a/[b]/${at}f`]: '', [`a/[b]/${at}x.o`]: '', [`a/[b]/${at}#c`]: '' });
    const store = folder().dir;
    const property = fc.asyncProperty(fc.tuple(...places.map(() => rules)), async (texts) => {
      repo.write(Object.fromEntries(places.map((place, at) => [place, texts[at]])));
      const seen = repo
        .git('-C', 'a/[b]', 'ls-files', '-z', '-o', '--exclude-standard')
        .split('\0')
        .slice(0, -1);
      // Git sees nothing in an ignored root, which Pawl covers all the same.
      fc.pre(seen.length > 0);
      assert.deepEqual(await (await open(repo.path('a/[b]'), store)).covered(), seen);
    });
    await fc.assert(property, runs(25));
  });
});
