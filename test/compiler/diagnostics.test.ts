import assert from 'node:assert/strict';
import { CODES } from '../../compiler/codes';
import { AGENT_FIXTURES } from './agent-fixtures';
import { FIXTURES } from './fixtures';
import { IGNORE_FIXTURES } from './ignore-fixtures';
import { NESTING_FIXTURES } from './nesting-fixtures';
import { expectMarked } from './support';

const TABLES = [FIXTURES, NESTING_FIXTURES, AGENT_FIXTURES, IGNORE_FIXTURES];

describe('diagnostics', () => {
  for (const [code, fixtures] of TABLES.flatMap(Object.entries)) {
    for (const [marked, message, nearMiss] of fixtures) {
      const title = `${code}: ${/«(.*)»/.exec(marked)?.[1]}`;
      it(title, () => expectMarked(marked, [code, message]));
      if (nearMiss) it(`${title}, narrowly missed`, () => expectMarked(nearMiss));
    }
  }

  it('has a fixture for every code that a short text can cause', () => {
    assert.deepEqual(
      Object.keys(CODES).filter((code) => !TABLES.some((table) => table[code])),
      ['unreadable-file', 'limit', 'bad-uses', 'bad-prompt-file', 'unused-setup', 'unused-policy'],
    );
  });

  it('reports every mistake in one pass', () => {
    expectMarked(
      `stages:
  - id: a
    run: echo a«:» b
    timeout: «5»
    «retyr»: 2
  - id: b
    needs: «c»
    run: echo b«:» c
    if: inputs.«x» && «nope»
`,
      ['needs-quotes', /quotes/],
      ['bad-value', /unit/],
      ['unknown-key', /"retry"/],
      ['unknown-stage', /"c"/],
      ['needs-quotes', /quotes/],
      ['expression-name', /no input "x"/],
      ['expression-name', /"nope"/],
    );
  });
});
