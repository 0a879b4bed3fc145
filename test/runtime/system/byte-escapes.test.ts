import assert from 'node:assert/strict';
import fc from 'fast-check';
import { escapeBytes, unescapeBytes } from '../../../runtime/system/byte-escapes';

describe('bytes as text', () => {
  it('gives back any bytes, and hides no text that is among them', () => {
    const noise = fc.uint8Array({ maxLength: 12 });
    const property = fc.property(noise, fc.string({ unit: 'binary' }), noise, (before, text, after) => {
      const bytes = Buffer.concat([before, Buffer.from(text), after]);
      const saved = JSON.parse(Buffer.from(JSON.stringify(escapeBytes(bytes))).toString());
      assert.deepEqual(unescapeBytes(saved), bytes);
      assert.ok(saved.includes(text));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
