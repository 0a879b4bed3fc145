import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Masker } from '../../../runtime/runner/secrets/masker';

// So few letters make secrets overlap each other and themselves.
const text = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\n'), minLength, maxLength });

function maskInChunks(secrets, bytes, sizes) {
  const masker = new Masker(secrets);
  const parts = [];
  let at = 0;
  for (const size of sizes) {
    parts.push(masker.push(bytes.subarray(at, at + size)));
    at += size;
  }
  return Buffer.concat([...parts, masker.push(bytes.subarray(at), true)]).toString();
}

/** The text with one star for each stretch that secrets cover. */
function starred(secrets, whole) {
  const letters = [...whole];
  for (const secret of secrets) {
    for (let at = 0; at < whole.length; at++) {
      if (whole.startsWith(secret, at)) letters.fill('*', at, at + secret.length);
    }
  }
  return letters.join('').replace(/\*+/g, '*');
}

describe('the masker', () => {
  it('hides every byte of every secret and nothing else, however the stream is cut', () => {
    const property = fc.property(
      fc.array(text(1, 6), { minLength: 1, maxLength: 3 }),
      text(0, 60),
      fc.array(fc.nat(4), { maxLength: 60, size: 'max' }),
      (secrets, whole, sizes) => {
        const masked = maskInChunks(secrets, Buffer.from(whole), sizes);
        assert.equal(masked.replace(/\*+/g, '*'), starred(secrets, whole));
        assert.equal(masked, maskInChunks(secrets, Buffer.from(whole), []));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it('holds back only what may be the start of a secret', () => {
    const masker = new Masker(['secret']);
    assert.equal(masker.push(Buffer.from('a sec')).toString(), 'a ');
    assert.equal(masker.push(Buffer.from('ond')).toString(), 'second');
  });
});
