import assert from 'node:assert/strict';
import { follow, type LoadedRun } from '../../runtime/reading/detail';
import { hover } from '../../server/navigation/hover';
import { MARKDOWN, PLAIN } from '../../server/navigation/markup';
import { pawl, startPawl } from '../support/pawl';
import { folder } from '../support/scratch';
import { at, MAIN, project, SPEC, TANGLE } from './navigating';

const said = (files, markup = PLAIN, run = undefined) =>
  project(files).ask(hover, markup, ({ file }) => (file.endsWith(MAIN) ? run : undefined))?.contents.value;

describe('server: hover', () => {
  for (const [name, word, expected] of [
    [MAIN, 'for-each', /^for-each\n\nA list, or an expression/],
    [MAIN, 'expect', /^expect\n\n\w/],
    [
      MAIN,
      'results',
      /^stages.fan-out.results: a list, each an object with item, status, outputs\n\n.*sum\(\): a number$/,
    ],
    [MAIN, 'weight).sum', /^r.outputs.weight: a number/],
    ['task.md', 'status', /^stages.run-tests.status: a string, one of "passed", "failed", "skipped"$/],
    [MAIN, ' 1, judge', /^1.1 WHEN a card .* keep the cart\n\n1.2 The checkout .*\n\nFrom spec.md$/],
    [MAIN, 'count shall', /^Ubiquitous requirement\n\n- System: The 🙂 count\n- Response: be positive$/],
    [
      'spec.md',
      'the cart',
      /^1.1 · Event-driven requirement\n\n- Trigger: a card 💳 is declined\n- System: the checkout/,
    ],
  ])
    it(`explains "${word}" in ${name}`, () => assert.match(said(at(TANGLE, name, word)), expected));

  it("takes no user's name for a key", () =>
    assert.equal(said('stages:\n  - { id: a, run: x, env: { $0run: y } }'), undefined));

  it("keeps a user's text from being Markdown", () => {
    assert.match(said(at(TANGLE, MAIN, 'ticket'), MARKDOWN), /What \\\*to\\\* build/);
    assert.match(said(at(TANGLE, 'spec.md', 'show'), MARKDOWN), /show \\<b\\>a\\_price\\<\/b\\>/);
    assert.equal(
      MARKDOWN.text('1. ![a](https://b) $(zap)\n# c'),
      '1\\. !\\[a\\](https\\://b) \\$(zap) \\# c',
    );
    assert.equal(MARKDOWN.code('`a``'), '``` `a`` ```');
    assert.equal(MARKDOWN.block('\x1b[31m```\r\n# a'), '````text\n```\n# a\n````');
  });

  describe('after a run', () => {
    const files = {
      [MAIN]: `requirements: spec.md
secrets: [TOKEN]
inputs: { n: { type: number, default: 2 } }
stages:
  - id: make
    outputs: { key: string, long: string }
    run: printf 'key=a %s\\nlong=%02000d\\n' "$TOKEN" 1 > "$PAWL_OUTPUT"
  - id: each
    for-each: '[inputs.n, 7]'
    env: { A: "\${{ item * 10 }}", B: "\${{ stages.make.outputs.key.upperAscii() }}", C: "\${{ stages.make.outputs.long }}" }
    run: 'true'
  - { id: call, uses: lib.yaml, with: { n: 5 } }
  - id: last
    outputs: { x: { default: unset } }
    run: 'true'
    gate:
      - { ref: 1.1, run: 'true' }
      - { ref: 1.2, run: 'echo "no $TOKEN"; exit 3' }
  - { id: never, run: 'true', if: stages.last.outputs.x != "" }
`,
      'lib.yaml': 'inputs: { n: number }\nstages: [{ id: a, if: inputs.n > 1, run: "true" }]',
      'spec.md': SPEC,
    };
    let run: LoadedRun;
    const after = (name, word) => said(at(files, name, word), PLAIN, run).replaceAll(run.summary.id, 'R');

    before(async () => {
      const scratch = folder(files);
      await startPawl(scratch, ['run'], { TOKEN: 'hunter2-hunter2' }).done;
      run = follow((await pawl(scratch, 'status', '--json')).json.dir)();
    });

    it('gives the value of a name and of the whole, where it was read', () => {
      assert.match(after(MAIN, 'n, 7]'), /^inputs.n: a number\n\nIn run R: 2\n\n.*\n\nIn run R: \[2,7\]/);
      assert.match(after(MAIN, '* 10'), /In run R:\n\n- each\[2\]: 20\n- each\[7\]: 70$/);
      assert.match(after('lib.yaml', 'n > 1'), /In run R: 5\n\ninputs.n > 1: a boolean\n\nIn run R: true/);
    });

    it('gives none for a stage that the run does not have', () => {
      const text = `${files[MAIN]}  - { id: later, run: x, if: stages.never.$0status == "passed" }\n`;
      assert.match(said({ ...files, [MAIN]: text }, PLAIN, run), /it has no value\.$/);
    });

    it('gives up on an expression that would take years', () => {
      const text = files[MAIN].replace('item * 10', () => `'${'a'.repeat(60)}!'.$0matches('^(a+)+$')`);
      assert.match(said({ ...files, [MAIN]: text }, PLAIN, run), /it has no value\.$/);
    });

    it('masks a secret, whatever is done to it, and cuts a long value', () => {
      assert.match(after(MAIN, 'key.upper'), /In run R: "a \*\*\*"\n.*In run R: "A \*\*\*"/s);
      assert.match(after(MAIN, 'long }}'), /\n {2}0{500}…\n/);
    });

    it("gives a criterion's verdict and output, in both files", () => {
      assert.match(after(MAIN, '1.1'), /✓ Passed in run R, at last$/);
      for (const text of [after(MAIN, 'exit 3'), after('spec.md', 'show')])
        assert.match(text, /✗ Failed in run R, at last\n\n.*3.*\n\n {2}no \*\*\*$/);
    });
  });
});
