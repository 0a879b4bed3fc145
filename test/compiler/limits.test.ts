import assert from 'node:assert/strict';
import { compile } from '../../compiler/compile';
import { census } from '../../compiler/yaml/census';
import { compileText } from './support';

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
const list = (count) => `[${'a,'.repeat(count)}]`;

describe('a pipeline that is over a limit', () => {
  for (const [title, text, limit] of [
    ['size', () => '#'.repeat(4 * 2 ** 20 + 1), /4 MiB/],
    ['block lists', () => '- '.repeat(10_000), /64 levels/],
    ['block mappings', () => times(1000, (i) => `${' '.repeat(i)}a:\n`), /64 levels/],
    ['explicit keys', () => '? '.repeat(10_000), /64 levels/],
    ['flow lists', () => '['.repeat(100_000) + ']'.repeat(100_000), /64 levels/],
    ['flow mappings', () => '{a: '.repeat(10_000) + '}'.repeat(10_000), /64 levels/],
    [
      'nested aliases',
      () => `x-0: &a0 []\n${times(70, (i) => `x-${i + 1}: &a${i + 1} [*a${i}]\n`)}`,
      /64 levels/,
    ],
    [
      'an alias bomb',
      () => `x-0: &a0 []\n${times(40, (i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n`)}`,
      /1,000,000 nodes/,
    ],
    ['nodes as written', () => `x-a: ${list(1_000_001)}`, /1,000,000 nodes/],
    ['stages', () => `stages:\n${'- {}\n'.repeat(10_001)}`, /10,000 stages/],
    ['instances', () => `stages: [{ id: a, run: make, for-each: ${list(100_001)} }]`, /100,000 instances/],
  ]) {
    it(`gets one message, for ${title}`, () => {
      const { plan, diagnostics } = compileText(text());
      assert.deepEqual([plan, diagnostics.map(({ code }) => code)], [null, ['limit']]);
      assert.match(diagnostics[0].message, limit);
    });
  }

  it('is refused when the files that it uses multiply', () => {
    const read = (path) =>
      `stages:\n${times(9, (i) => `- { id: s${i}, ${path.length > 20 ? 'run' : 'uses'}: a${path} }\n`)}`;
    assert.ok(compile('a.yaml', read).diagnostics.some(({ message }) => /10,000 stages/.test(message)));
  });
});

describe('the count made before parsing', () => {
  const block = (count, lead) => `${lead}- a\n`.repeat(count);

  it('finds stages in groups, in either style', () => {
    const inBlocks = (last) =>
      `"stages":\n- id: a\n  run: |\n    x\n  stages:\n${block(4999, '  ')}${block(last, '')}`;
    assert.equal(census(inBlocks(5000)), undefined);
    assert.match(census(inBlocks(5001)).message, /10,000 stages/);
    assert.match(
      census(`{ stages: [{ id: a, stages: ${list(5000)} }, ${'a,'.repeat(5000)}] }`).message,
      /10,000 stages/,
    );
  });

  it('takes no other list for stages or instances', () => {
    for (const text of [
      `x-a:\n  stages:\n${block(10_001, '  ')}`,
      `stages:\n- with: { stages: ${list(10_001)} }\n`,
      `stages:\n- id: a\n  protect:\n${block(10_001, '  ')}`,
      `stages:\n- run: |\n${block(10_001, '    ')}`,
      `stages:\n- for-each: [${list(100_001)}]\n`,
      `stages:\n- for-each:\n  - - a\n${block(100_001, '    ')}`,
    ])
      assert.equal(census(text), undefined, text.slice(0, 40));
  });
});
