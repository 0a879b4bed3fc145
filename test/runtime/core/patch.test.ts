import assert from 'node:assert/strict';
import fc from 'fast-check';
import { diff, patched } from '../../../runtime/core/json-patch';

const stored = (value) => JSON.parse(JSON.stringify(value));

// Few keys and letters, so that one state has much in common with the next.
const key = fc.constantFrom('a', 'b', '0', '7', '__proto__', 'constructor', 'set', 'keys');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1, '', 'a', 'ab', 'a\ud83d', 'a\ud83d\ude00'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

describe('a patch', () => {
  it('rebuilds each state of a series as the same text, and changes no earlier one', () => {
    const property = fc.property(fc.array(value, { minLength: 2 }), (states) => {
      const rebuilt = [];
      for (const state of states) rebuilt.push(patched(rebuilt.at(-1), stored(diff(rebuilt.at(-1), state))));
      assert.equal(JSON.stringify(rebuilt), JSON.stringify(states));
    });
    const reordered = [[{ a: 1, b: 2 }], [{ b: 2, a: 1 }]];
    fc.assert(property, { seed: 1, numRuns: 2000, examples: [[reordered]] });
  });

  for (const [kind, of] of Object.entries({
    list: (items) => items,
    string: (items) => items.join(''),
    object: (items) => Object.fromEntries(items.map((item) => [item, 1])),
  })) {
    it(`holds only what was added to a ${kind}`, () => {
      const items = Array.from({ length: 500 }, (_, i) => `item ${i}`);
      const patch = diff({ log: of(items) }, { log: of([...items, 'new']) });
      assert.ok(JSON.stringify(patch).length < 80, JSON.stringify(patch));
    });
  }
});
