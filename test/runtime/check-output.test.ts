import assert from 'node:assert/strict';
import { complaintIn, linesAtComplaint } from '../../runtime/errors/check-output';

describe("the complaint in a check's output", () => {
  it('is the first line that names a failure', () => {
    for (const line of [
      'not ok 2 - rounds',
      '✖ rounds (1.2ms)',
      'FAIL  src/sum.spec.ts > rounds',
      '--- FAIL: TestRounds (0.00s)',
      'FAILED test_sum.py::test_rounds - assert 1 == 2',
      '1) rounds',
      'test sum::rounds ... FAILED',
      "src/sum.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
      "sum.c:3:7: error: expected ';'",
    ]) {
      const indent = line.startsWith('1)') ? '    ' : '';
      const output = `ok 1 - reports an error\nnot ok 9 - later # TODO\n\x1b[31m${indent}${line}\x1b[0m\r\nnot ok 3\n2 failed\n`;
      assert.deepEqual(complaintIn(output, false), { text: line, isLast: false });
    }
  });

  it("is else the last line, and the first of a test report's failures", () => {
    assert.deepEqual(complaintIn('adding\n1 is not 2\n\n', false), { text: '1 is not 2', isLast: true });
    assert.equal(complaintIn('rounds (sum.js:3)\n  at sum.js:3', true).text, 'rounds (sum.js:3)');
    for (const ofTests of [true, false]) assert.equal(complaintIn(' \n', ofTests), undefined);
  });

  it('is among the lines that are shown, with a mark for each cut', () => {
    const shown = (text, ofTests = false) => linesAtComplaint(text.replaceAll(',', '\n'), ofTests, 2).join();
    assert.equal(shown('a,not ok 1,b,c'), '…,not ok 1,b,…');
    assert.equal(shown('a,b,not ok 1'), '…,b,not ok 1');
    assert.equal(shown('a,b,c'), '…,b,c');
    assert.equal(shown('a,b,c', true), 'a,b,…');
    assert.equal(shown('a,b'), 'a,b');
  });
});
