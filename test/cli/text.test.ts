import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { truncate, widthOf, wrap } from '../../cli/terminal/layout';
import { render, WRAP } from '../../cli/terminal/line';
import { LineSplitter, safeJson } from '../../cli/terminal/safe-text';
import { shellQuote } from '../../cli/views/next-commands';

const PIECES = [
  ...'\x1b\x07\x9b\r\n\t\u202e\u2028 :#[\'"\\$`!~=a日🙂',
  '::',
  '##[',
  '##vso[',
  '\x1b[31m',
  '\x1b]0;',
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30 });
const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 500 });
const ACTIVE = /(?!\t)[\p{Cc}\u202e\u2028]|^\s*::|##(vso)?\[/u;

describe('text on its way to a screen', () => {
  it('is inert, however it is split into spans or wrapped', () => {
    check(text, text, (a, b) => {
      for (const row of [render([a, b], false), ...wrap([WRAP, a, b], 20, false)])
        assert.doesNotMatch(row, ACTIVE);
    });
  });

  it('is inert as JSON, and parses to the same value', () => {
    check(text, (value) => {
      assert.doesNotMatch(safeJson(value), ACTIVE);
      assert.equal(JSON.parse(safeJson(value)), value);
    });
  });

  it('fits its row once truncated', () => {
    check(
      text,
      fc.integer({ min: 1, max: 40 }),
      (value, columns) => widthOf(truncate([value], columns)) <= columns,
    );
  });

  it('gives the same lines wherever the output was cut', () => {
    const lines = (...pieces) => {
      const splitter = new LineSplitter();
      return [...pieces.flatMap((piece) => splitter.push(piece)), ...splitter.flush()];
    };
    check(text, text, (a, b) => assert.deepEqual(lines(a, b), lines(a + b)));
    assert.deepEqual(lines('\x1b[31mred\x1b[0m\r\n10%\r100%'), ['red', '100%']);
  });

  it('reaches a program unchanged when it is quoted, shown and pasted', () => {
    const words = fc.sample(text, { seed: 1, numRuns: 300 });
    const command = render([`printf '%s\\0' ${words.map(shellQuote).join(' ')}`], false);
    assert.deepEqual(
      execFileSync('bash', ['-c', command], { encoding: 'utf8' }).split('\0').slice(0, -1),
      words,
    );
  });
});
