import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CODES } from '../../compiler/codes';
import { allFixtures, expectFixture, expectQuiet, HAS_SHELLCHECK } from './catalog';
import { rulesPage } from './rules-page';
import { expectMarked } from './support';

describe('diagnostics', () => {
  for (const [code, fixtures] of allFixtures()) {
    for (const fixture of fixtures) {
      const [marked, , nearMiss, files] = fixture;
      const title = `${code}: ${/«(.*)»/.exec(marked)?.[1]}`;
      const check = code === 'shellcheck' && !HAS_SHELLCHECK ? it.skip : it;
      check(title, () => expectFixture(code, fixture));
      if (nearMiss) check(`${title}, narrowly missed`, () => expectQuiet(code, nearMiss, files));
    }
  }

  it('has a failing fixture and a near miss for every code', () => {
    const fixtures = allFixtures();
    const codes = Object.keys(CODES).sort();
    const withNearMiss = [...fixtures].filter(([, each]) => each.some(([, , nearMiss]) => nearMiss));
    assert.deepEqual(withNearMiss.map(([code]) => code).sort(), codes);
  });

  it('are shown in docs/rules.md as they really are', function () {
    if (!HAS_SHELLCHECK) this.skip();
    const page = readFileSync(join(__dirname, '../../docs/rules.md'), 'utf8');
    assert.equal(page, rulesPage(), 'The page is stale. Run: node scripts/docs.mjs');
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
