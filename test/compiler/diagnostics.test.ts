import { allFixtures, expectFixture, expectQuiet, HAS_SHELLCHECK } from './catalog';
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
