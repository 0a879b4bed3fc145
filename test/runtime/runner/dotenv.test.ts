import assert from 'node:assert/strict';
import { parseDotenv } from '../../../runtime/runner/secrets/dotenv';

describe('a dotenv file', () => {
  it('gives each value', () => {
    const lines = [
      ['#OFF=1'],
      ['  export A = one two # note', 'A', 'one two'],
      ['B=', 'B', ''],
      ['C=""', 'C', ''],
      ['D= # none', 'D', ''],
      ['E="a#b\\nc" # "note"', 'E', 'a#b\nc'],
      ["F='$HOME \\n \"'", 'F', '$HOME \\n "'],
      ['G="-----BEGIN\r\nx=\r\n# y\r\n-----END"', 'G', '-----BEGIN\nx=\n# y\n-----END'],
      ['H=$2b$10$N9qo==', 'H', '$2b$10$N9qo=='],
      ['I={"a": "b"}', 'I', '{"a": "b"}'],
      ['J=" é "', 'J', ' é '],
      ['K=C:\\new', 'K', 'C:\\new'],
    ];
    const { values, flaws } = parseDotenv(lines.map(([line]) => line).join('\r\n'));
    assert.deepEqual([flaws, [...values]], [[], lines.slice(1).map(([, ...pair]) => pair)]);
  });

  for (const bad of [
    'hunter2',
    'X: hunter2',
    'X="hunter2',
    'X=hunter2#1',
    'X="hunter2\\"s"',
    'X=hunter2/${A}',
    'X=“hunter2”',
  ])
    it(`refuses ${bad} by its line, without showing it`, () => {
      const { flaws } = parseDotenv(`A=1\n${bad}\nB=2\n`);
      assert.deepEqual(
        flaws.map(({ line }) => line),
        [2],
      );
      assert.doesNotMatch(flaws[0].message, /hunter2/);
    });
});
