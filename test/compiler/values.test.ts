import assert from 'node:assert/strict';
import fc from 'fast-check';
import { nearest } from '../../compiler/reporting/suggest';
import { formatDuration, parseDuration } from '../../compiler/values/duration';
import { checkField, parseField, resolveFields } from '../../compiler/values/fields';

describe('fields', () => {
  it('reads text as the declared type', () => {
    for (const [type, text, value] of [
      ['string', ' a\n"$(x)" 日本語', ' a\n"$(x)" 日本語'],
      ['boolean', 'false', false],
      ['boolean', 'Yes', true],
      ['number', ' -1.5e2\r', -150],
      ['list', '[1, "a"]', [1, 'a']],
    ]) {
      assert.deepEqual(parseField({ type }, text), { ok: true, value });
    }
  });

  it('refuses text that would lose its meaning', () => {
    for (const text of ['', '0x10', '1e999', '12345678901234567890'])
      assert.equal(parseField({ type: 'number' }, text).ok, false);
    for (const text of ['a,b', '{}', '[1e999]', `${'['.repeat(99)}${']'.repeat(99)}`])
      assert.equal(parseField({ type: 'list' }, text).ok, false);
  });

  it('fills nested defaults, and names the place of a mistake', () => {
    const field = { type: 'list', items: { type: 'object', fields: { n: { type: 'number', default: 1 } } } };
    assert.deepEqual(checkField(field, [{}]), { ok: true, value: [{ n: 1 }] });
    assert.equal(
      checkField(field, [{}, { n: 'x' }]).message,
      'The value, at [1].n, must be a number, but it is "x".',
    );
  });

  it('reports each unknown, missing and mistyped name', () => {
    const fields = { count: { type: 'number' }, constructor: { type: 'string' } };
    assert.deepEqual(resolveFields(fields, { text: { cuont: '1', count: 'x' } }, 'input'), {
      ok: false,
      messages: [
        'There is no input "cuont". Did you mean "count"?',
        'The input "count" must be a number, but it is "x".',
        'The input "constructor" is missing. It must be a string.',
      ],
      missing: ['constructor'],
    });
  });

  it('treats __proto__ as any other name', () => {
    const { value } = resolveFields(
      JSON.parse('{"__proto__":{"type":"object"}}'),
      { text: JSON.parse('{"__proto__":"{}"}') },
      'output',
    );
    assert.equal(JSON.stringify(value), '{"__proto__":{}}');
  });
});

describe('durations', () => {
  it('reads back whatever it writes', () => {
    assert.equal(formatDuration(5_400_000), '1h30m');
    fc.assert(
      fc.property(fc.maxSafeNat(), (ms) => parseDuration(formatDuration(ms)).value === ms),
      { seed: 1 },
    );
  });
});

describe('nearest', () => {
  it('offers close names only, best first', () => {
    assert.deepEqual(nearest('tset', ['lint', 'test']), ['test']);
    assert.deepEqual(nearest('on_fail', ['on-fails', 'on-fail']), ['on-fail', 'on-fails']);
    assert.deepEqual(nearest('x', ['a', 'deploy']), []);
  });
});
