import assert from 'node:assert/strict';
import { completing, offers, offersAmong } from './completing';

const STAGE = 'stages:\n  - id: a\n';
const GATE = `${STAGE}    run: make\n    gate:\n`;
const AGENTS = 'agents:\n  coder: { use: claude }\n  critic: { command: [review] }\n';
const SPEC = `### Requirement 1

#### Acceptance Criteria

1. WHEN a card is *declined* THEN the shop SHALL keep [the cart](x) <b>
2. The shop shall log each sale
`;

describe('completion of keys', () => {
  it('finds the mapping in half-typed YAML', () => {
    for (const text of ['$0', '\ufeff$0', '---\nsta$0', '# A note\n$0\nname: x', '{ $0', 'name: "open\n$0'])
      offersAmong(text, ['stages', 'inputs'], ['run']);
    for (const text of [
      `${STAGE}    $0`,
      `${STAGE}    ru$0\n    timeout: 1m\n  - id: b`,
      `${STAGE}  - $0`,
      `${STAGE}  -\n    $0`,
      'stages:\n- id: a\n  $0',
      `${STAGE}    protect: [b\n    $0`,
      `${STAGE}    name: |\n      a: b\n    $0`,
      'stages: [{ id: a, $0',
      'stages: [\n  { id: a, env: { A: "}" },\n    $0 }\n]',
      '{"stages": [{"id": "a", $0}]}',
      'stages:\r\n  - &first\r\n    id: a\r\n    $0\r\n',
    ])
      offersAmong(text, ['run', 'needs'], ['inputs', 'require']);
    offers(`${STAGE}    repeat:\n      $0\n      max: 3`, ['until']);
    offers(`${GATE}      - tests: { run: x, $0 }`, ['report', 'match', 'baseline']);
  });

  it('offers none in comments, scripts, prose, or where the names are free', () => {
    for (const rest of [
      '# $0',
      'run: x # $0',
      'run: |\n      $0',
      'prompt: a\n      $0',
      'env:\n      $0',
      'gate: $0',
      'run:$0',
    ])
      offers(`${STAGE}    ${rest}`, []);
  });

  it('leaves out those that are there, conflict, or would have no effect', () => {
    offersAmong(
      `${STAGE}    $0\n    run: x`,
      ['gate'],
      ['id', 'run', 'prompt', 'uses', 'agent', 'with', 'probe'],
    );
    offersAmong(
      `${STAGE}    effect: once\n    for-each: [a]\n    $0`,
      ['probe', 'parallel'],
      ['retry', 'repeat'],
    );
    offersAmong(
      `${GATE}      - ref: 1\n        expect: x\n        $0`,
      ['id'],
      ['require', 'run', 'fails-first'],
    );
    offersAmong('agents:\n  a:\n    use: claude\n    $0', ['model'], ['command', 'protocol']);
  });

  it('replaces the whole word, and adds a colon only where there is none', () => {
    assert.equal(completing(`${STAGE}    on-f$0ial: stop`).take('on-fail'), `${STAGE}    on-fail: stop`);
    assert.equal(completing(`${STAGE}    on-f$0 # why`).take('on-fail'), `${STAGE}    on-fail:  # why`);
    assert.equal(completing(`${GATE}      - te$0`).take('tests'), `${GATE}      - tests:\n          `);
    assert.equal(completing('stages: [{ name: 😀, i$0 }]').take('id'), 'stages: [{ name: 😀, id:  }]');
    assert.equal(completing('name: x\r\nst$0').take('stages'), 'name: x\r\nstages:\r\n  - id: ');
  });

  it('adds the dash of a new item', () => {
    for (const typed of ['', '-', 'i'])
      assert.equal(completing(`${STAGE}  ${typed}$0`).take('- id'), `${STAGE}  - id: `);
    offersAmong('stages:\n- id: a\n$0', ['- id', 'inputs']);
  });

  it("gives a used file's inputs under `with`, and their values", () => {
    const files = {
      'b.yaml':
        'inputs:\n  fast: { type: boolean, default: true }\n  to: { enum: [dev, prod], description: "*Where*" }\nstages: [{ id: x, run: x }]',
    };
    const { labels, item } = completing(`${STAGE}    uses: b.yaml\n    with:\n      $0`, { files });
    assert.deepEqual(labels, ['to', 'fast']);
    assert.deepEqual(
      [item('to').detail, item('to').documentation.value],
      ['string, required', '\\*Where\\*'],
    );
    offers(`${STAGE}    uses: b.yaml\n    with:\n      to: dev\n      f$0\n    name: x`, ['fast'], { files });
    offers(`${STAGE}    uses: b.yaml\n    with: { to: $0`, ['dev', 'prod'], { files });
  });
});

describe('completion of values', () => {
  it('gives those of the schema', () => {
    offers(`${STAGE}    effect: $0`, ['none', 'idempotent', 'once']);
    offers(`${GATE}      - advisory: $0`, ['true', 'false']);
    offers('checkpoint:\n  pause: [after-model, $0]', ['after-stage', 'after-tools']);
    offers('inputs:\n  n: $0', ['string', 'number', 'boolean', 'list', 'object']);
    offers(`${STAGE}    timeout: 15$0`, ['15s', '15m', '15h', '15d', '15ms']);
    assert.equal(completing(`${STAGE}    timeout: $0`).answer.isIncomplete, true);
    assert.equal(completing(`${STAGE}    effect: "o$0\n`).take('once'), `${STAGE}    effect: "once"\n`);
    assert.equal(completing(`${STAGE}    effect: 'o$0x'`).take('once'), `${STAGE}    effect: 'once'`);
  });

  it('gives the stages that can be needed without a cycle', () => {
    const around = (needs) =>
      `${STAGE}  - id: b\n    needs:${needs}\n  - id: next\n  - id: later\n    needs: next\n  - id: free\n    needs: []`;
    for (const needs of [' $0', ' [$0]', ' [$0', '\n      - $0', '\n    - $0', ' "$0'])
      offers(around(needs), ['a', 'free']);
    offers(around(' [a, $0'), ['free']);
    offers(`${STAGE}  - id: g\n    stages:\n      - id: x\n      - id: y\n        needs: $0`, ['x']);
  });

  it('gives agents, presets and anchors', () => {
    offers(`${AGENTS}${STAGE}    agent: $0`, ['coder', 'critic']);
    offers(`${GATE}      - judge: c$0\n${AGENTS}`, ['coder', 'critic']);
    assert.equal(completing('agents:\n  a: { use: $0 }').item('gemini').detail, 'gemini --acp');
    offers(`x-a: &slow 1h\n${STAGE}    timeout: *$0`, ['*slow']);
  });

  it('gives refs with their sentences, from the nearest requirements file', () => {
    const files = { 'r.md': SPEC, 'own.md': '- **FR-001**: The shop shall open' };
    const { labels, item } = completing(`requirements: r.md\n${GATE}      - ref: [1.2, $0`, { files });
    assert.deepEqual(labels, ['1.1', '1', 'all']);
    assert.match(item('1.1').detail, /^WHEN a card is/);
    assert.match(item('1.1').documentation.value, /\\<b\\>/);
    offers(`requirements: r.md\n${GATE}      - ref: $0\n    requirements: own.md`, ['FR-001', 'all'], {
      files,
    });
  });

  it('gives paths from where each key starts, quoted where YAML needs it', () => {
    const files = { 'pipeline.yaml': '', 'b.yml': '', 'r.md': '', 'app/src/x.md': '', 'app/a #1, $b.md': '' };
    offers(`${STAGE}    uses: $0`, ['b.yml', 'app/'], { files });
    offers('root: $0', ['app'], { files });
    offers(`root: app\n${STAGE}    cwd: $0`, ['src'], { files });
    offers('root: app\nrequirements: $0', ['r.md', 'app/'], { files });
    offers(`${STAGE}    uses: nowhere/$0`, [], { files });
    const { take } = completing(`${STAGE}    prompt-file: ./app/$0`, { files });
    assert.equal(take('src/'), `${STAGE}    prompt-file: ./app/src/`);
    assert.equal(take('a #1, $b.md'), `${STAGE}    prompt-file: "./app/a #1, $b.md"`);
  });

  it('opens on a space only where something is due', () => {
    offersAmong(`${STAGE}    effect: $0`, ['once'], [], { trigger: ' ' });
    offers(`${STAGE}    $0`, [], { trigger: ' ' });
  });

  it('answers null in files that are not pipelines', () => {
    assert.equal(completing('steps:\n  - label: x\n    $0').answer, null);
    assert.equal(completing('$0', { name: 'other.yaml' }).answer, null);
    assert.equal(completing('${{ $0', { name: 'README.md' }).answer, null);
  });
});

describe('snippets', () => {
  const places = {
    $0: 1,
    [`${AGENTS}stages:\n  - $0`]: 5,
    'stages:\n  $0': 4,
    [`${STAGE}    run: make\n    $0`]: 1,
    [`${AGENTS}${GATE}      - $0`]: 5,
    [`${GATE}      $0`]: 4,
    [`${GATE}      - require: $0\n        run: make test`]: 6,
    [`${GATE}      - require: "Wh$0\n        run: make test`]: 6,
    [`${GATE}      - { require: $0, run: make test }`]: 6,
  };
  for (const [kind, client] of Object.entries({ snippets: undefined, 'plain text': {} })) {
    it(`are valid as ${kind}`, () => {
      for (const [text, count] of Object.entries(places)) {
        const { items, faults } = completing(text, { client });
        const snippets = items.filter((item) => item.kind === 15);
        assert.equal(snippets.length, count, text);
        for (const { label } of snippets) assert.deepEqual(faults(label), [], `${label} in ${text}`);
      }
    });
  }

  it("keep a user's text as it is", () => {
    const { take } = completing(`agents:\n  a$1}: { use: claude }\n${GATE}      - $0`);
    assert.match(take('criterion: judge'), /judge: a\$1\}$/);
  });

  it('do not replace a sentence', () => {
    offers(`${GATE}      - require: The shop $0`, []);
  });

  it('and docs are plain for an editor that takes nothing else', () => {
    const { items, item } = completing(`${STAGE}    $0`, { client: {} });
    assert.ok(items.every(({ insertTextFormat }) => insertTextFormat === undefined));
    assert.match(item('needs').documentation, /the stage above; \[\] waits/);
  });
});
