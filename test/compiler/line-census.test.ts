import assert from 'node:assert/strict';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { passesNodes } from '../../compiler/yaml/line-census';

const nodesIn = (value) =>
  typeof value !== 'object' || value === null
    ? 1
    : Object.values(value).reduce((sum, each) => sum + nodesIn(each) + (Array.isArray(value) ? 0 : 1), 1);

describe('the count of nodes by lines', () => {
  it('is never too high, also where text looks like YAML', () => {
    const text = fc
      .array(fc.constantFrom('- a', 'k: v', '\n', ' ', '[a, b]', '-', '#'), { maxLength: 40 })
      .map((parts) => parts.join(''));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        text,
        fc.array(tie('value'), { maxLength: 4 }),
        fc.dictionary(fc.constantFrom('a', 'b', 'c d'), tie('value')),
      ),
    }));
    const style = fc.record({
      defaultStringType: fc.constantFrom(
        'PLAIN',
        'BLOCK_LITERAL',
        'BLOCK_FOLDED',
        'QUOTE_DOUBLE',
        'QUOTE_SINGLE',
      ),
      collectionStyle: fc.constantFrom('block', 'flow'),
      indentSeq: fc.boolean(),
      defaultKeyType: fc.constant('PLAIN'),
    });
    fc.assert(
      fc.property(value, style, (data, options) => {
        assert.equal(passesNodes(stringify(data, { ...options, lineWidth: 20 }), nodesIn(data)), undefined);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('finds the line on which lists, mappings and flow lists pass a limit', () => {
    assert.equal(passesNodes('- a\r\n- - b\r\n', 3), 5);
    assert.equal(passesNodes('a:\n  b: |\n    - c\n  d: e\n', 6), 18);
    assert.equal(passesNodes('a: [b, c, d, e]\n', 4), 0);
  });
});
