import assert from 'node:assert/strict';
import { completing, offers, offersAmong } from './completing';

const TOP = `inputs:
  dry-run: { type: boolean, description: Change nothing }
  tier: { enum: [dev, prod] }
  people: { type: list, items: { type: object, fields: { name: string, age: number } } }
stages:
  - id: run-tests
    run: x
    outputs: { line-count: number }
  - id: aside
    needs: []
    for-each: [a, b]
    run: x
  - id: here
    needs: run-tests
`;
const BELOW = '\n  - id: below\n    run: x\n';
const INPUTS = ['dry-run', 'tier', 'people'];
const at = (rest) => `${TOP}    ${rest}${BELOW}`;

describe('completion in expressions', () => {
  it('works in every style of scalar, closed or not', () => {
    for (const rest of [
      'if: inputs.$0',
      'if: "!inputs.$0',
      'if: >\n      true &&\n      inputs.$0',
      'if: ${{ inputs.$0 }}',
      'if: true ? inputs.$0',
      'ask: 😀 ${{ run.id }} and ${{ inputs.$0',
      "ask: 'it''s ${{ inputs.$0",
      'ask: |\n      # Title: x\n      ${{ inputs.$0 }}',
      'env: { A: "${{ inputs.$0',
      'env: { A: "${{ inputs.$0 }}", B: b }',
      'run: [echo, "${{ inputs.$0"]',
      'ask: ${{ inputs.$0\n    half\n    cwd: "open\n    protect: [a',
    ])
      offers(at(rest), INPUTS);
  });

  it('is silent where there can be no expression', () => {
    for (const rest of [
      'run: echo ${{ inputs.$0 }}',
      'name: ${{ inputs.$0',
      'ask: inputs.$0',
      'ask: $${{ inputs.$0',
      'ask: ${{ run.id }} inputs.$0',
      'if: run.id == "inputs.$0"',
      'if: attempt $0',
      'if: nothing.$0',
      'if: 1.$0',
    ])
      offers(at(rest), []);
  });

  it('gives only the names of the place', () => {
    offersAmong(at('if: $0'), ['inputs', 'stages', 'size', 'has'], ['attempt', 'outputs', 'item']);
    offersAmong(at('for-each: [a]\n    ask: ${{$0}}'), ['item', 'index', 'feedback'], ['outputs']);
    offers(at('ask: Why?\n    gate:\n      - expect: outputs.$0'), ['answer']);
  });

  it('gives only the stages that have finished', () => {
    offers(at('if: stages.$0'), ['run-tests']);
    const group = 'stages:\n      - id: one\n        run: x\n      - id: two\n';
    offers(at(`${group}        if: stages.$0`), ['one', 'run-tests']);
    offers(at(`${group}    gate:\n      - expect: stages.$0`), ['one', 'two', 'run-tests']);
    offers(`${TOP}outputs:\n  a:\n    value: stages.$0`, ['run-tests', 'aside', 'here']);
  });

  it('tells a hyphen from a minus', () => {
    assert.equal(
      completing(at('if: stages.run-$0te.status')).take('run-tests'),
      at('if: stages.run-tests.status'),
    );
    const count = 'if: stages.run-tests.outputs.';
    assert.equal(completing(at(`${count}l$0-1 > 0`)).take('line-count'), at(`${count}line-count-1 > 0`));
    offers(at(`${count}line-count-inputs.$0`), INPUTS);
    offersAmong(at(`${count}line-count-in$0`), ['inputs']);
  });

  it('shows types and descriptions', () => {
    const { items, item } = completing(at('if: inputs.$0'));
    assert.deepEqual(
      items.map(({ detail }) => detail),
      ['boolean', '"dev" | "prod"', 'list of object'],
    );
    assert.equal(item('dry-run').documentation.value, 'Change nothing');
  });

  it('gives the functions of a type', () => {
    offersAmong(at('if: inputs.tier.$0'), ['startsWith', 'size'], ['map', 'sum']);
    offersAmong(at('if: inputs.people.map(p, p.age).$0'), ['sum', 'all'], ['startsWith', 'join']);
    assert.equal(completing(at('if: inputs.people.$0')).item('all').textEdit.newText, 'all(${1:x}, $2)');
  });

  it('knows the variables of macros, inside them only', () => {
    offers(at('if: inputs.people.filter(p, p.age > 1).all(q, size(q.$0'), ['name', 'age']);
    offers(at('if: inputs.people[0].$0'), ['name', 'age']);
    offers(at('if: stages.aside.results.exists(r, r.$0)'), ['item', 'status', 'outputs']);
    offersAmong(at('if: inputs.people.all(p, inputs.people.exists(q, $0'), ['p', 'q']);
    offersAmong(at('if: inputs.people.all(p, true) && $0'), ['inputs'], ['p']);
  });

  it('gives the values that an enum can be compared with', () => {
    offers(at('if: stages.run-tests.status == "$0"'), ['passed', 'failed', 'skipped']);
    assert.equal(completing(at('if: inputs.tier != $0')).take("'dev'"), at("if: inputs.tier != 'dev'"));
    assert.equal(completing(at("if: 'inputs.tier != $0'")).take('"dev"'), at(`if: 'inputs.tier != "dev"'`));
  });

  it('works in a prompt file, with the names of its stage', () => {
    const files = { 'pipeline.yaml': `agents: { a: { use: claude } }\n${at('prompt-file: task.md')}` };
    offers('# Task\n\nRead ${{ stages.$0', ['run-tests'], { files, name: 'task.md' });
    offers('Read ${{ inputs.$0 }}', INPUTS, { files, name: 'task.md' });
    offers('Read inputs.$0', [], { files, name: 'task.md' });
  });
});
