import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { readExcerpt } from '../../cli/mcp/excerpt';

const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀'), maxLength: 12 }));
const limits = fc.integer({ min: 2, max: 30 });
const holds = (check) => fc.assert(fc.asyncProperty(pieces, limits, check), { seed: 1, numRuns: 200 });

describe("an excerpt of a command's output", () => {
  it('leads by its offset through all of it, in whole characters', () =>
    holds(async (output, most) => {
      let read = '';
      while (read !== output.join('')) {
        const { text, offset } = await readExcerpt(Readable.from(output), read.length, most);
        assert.ok(text.length > 0 && text.length <= most && text.isWellFormed());
        assert.equal(offset, read.length);
        read += text;
      }
    }));

  it('can be its end', () =>
    holds(async (output, most) => {
      const { text, offset } = await readExcerpt(Readable.from(output), 'end', most);
      assert.ok(text.length <= most && text.isWellFormed());
      assert.equal(text, output.join('').slice(offset));
    }));
});
