import assert from 'node:assert/strict';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { compile } from '../../compiler/compile';
import { findExceededLimit } from '../../compiler/yaml/size-check';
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
    ['nodes in a block list', () => '- - a\r\n'.repeat(500_000), /1,000,000 nodes/],
    ['nodes in a mapping', () => 'a: b\n'.repeat(500_000), /1,000,000 nodes/],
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
    assert.equal(findExceededLimit(inBlocks(5000)), undefined);
    assert.match(findExceededLimit(inBlocks(5001)).message, /10,000 stages/);
    assert.match(
      findExceededLimit(`{ stages: [{ id: a, stages: ${list(5000)} }, ${'a,'.repeat(5000)}] }`).message,
      /10,000 stages/,
    );
  });

  it('counts nothing in text that looks like YAML, in any style of scalar', () => {
    const text = fc
      .array(fc.constantFrom('- a', 'k: v', '\n', ' ', '[a, b]', '-', '#'), { maxLength: 40 })
      .map((parts) => parts.join(''));
    const style = fc.record({
      defaultStringType: fc.constantFrom(
        'PLAIN',
        'BLOCK_LITERAL',
        'BLOCK_FOLDED',
        'QUOTE_DOUBLE',
        'QUOTE_SINGLE',
      ),
      indentSeq: fc.boolean(),
      defaultKeyType: fc.constant('PLAIN'),
    });
    fc.assert(
      fc.property(fc.array(text, { minLength: 20, maxLength: 20 }), style, (texts, options) => {
        const start = stringify({ stages: texts }, { ...options, lineWidth: 20 });
        const full = start + block(10_000 - texts.length, options.indentSeq ? '  ' : '');
        assert.equal(findExceededLimit(full), undefined);
        assert.match(
          findExceededLimit(full + block(1, options.indentSeq ? '  ' : '')).message,
          /10,000 stages/,
        );
      }),
      { seed: 1, numRuns: 20 },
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
      assert.equal(findExceededLimit(text), undefined, text.slice(0, 40));
  });
});
