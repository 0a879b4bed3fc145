import assert from 'node:assert/strict';
import { hover } from '../../server/navigation/hover';
import { MARKDOWN } from '../../server/navigation/markup';
import { quickFixes } from '../../server/navigation/quick-fixes';
import { definition, highlights, links, references } from '../../server/navigation/references';
import { prepareRename } from '../../server/navigation/rename';
import { LEGEND, semanticTokens } from '../../server/navigation/semantic-tokens';
import { symbols } from '../../server/navigation/symbols';
import { folder } from '../support/scratch';
import { useServer } from './client';
import { at, MAIN, project, SPEC, TANGLE, withCrlf } from './navigating';

const fixesAt = (workspace, uri, position) => quickFixes(workspace, uri, { start: position, end: position });
const hoverAt = (workspace, uri, position) => hover(workspace, uri, position, MARKDOWN, () => undefined);

function found(files, feature, ...more) {
  const here = project(files);
  return here.ask(feature, ...more).map(here.show);
}

/** As "type text". It also holds that they are in order, apart and each on one line. */
function coloured(files) {
  const here = project(files);
  const name = Object.keys(files).find((each) => files[each].includes('$0'));
  const lines = here.files[name].split(/\r?\n/);
  const { data } = here.ask(semanticTokens);
  const tokens = [];
  for (let [index, line, start, end] = [0, 0, 0, 0]; index < data.length; index += 5) {
    const [down, right, length, type] = data.slice(index, index + 4);
    [line, start] = [line + down, down > 0 ? right : start + right];
    assert.ok(down > 0 || (down === 0 && start >= end));
    end = start + length;
    assert.ok(length > 0 && end <= lines[line].length);
    tokens.push(`${LEGEND.tokenTypes[type]} ${lines[line].slice(start, end)}`);
  }
  return tokens;
}

describe('server: definitions and references', () => {
  for (const [name, word, targets] of [
    ['task.md', 'ticket', ['pipeline.yaml:5 ticket']],
    [MAIN, 'flavour', ['lib.yaml:1 flavour']],
    [MAIN, 'address }}', ['lib.yaml:3 address']],
    [MAIN, 'weight).sum', ['pipeline.yaml:27 weight']],
    [MAIN, 'critic }', ['pipeline.yaml:8 critic']],
    [MAIN, 'line-count > 0', ['pipeline.yaml:15 line-count', 'pipeline.yaml:20 line-count']],
    [MAIN, 'lib.yaml', ['lib.yaml:1 ']],
  ])
    it(`go from "${word}" in ${name} to where it is declared`, () =>
      assert.deepEqual(found(at(withCrlf(TANGLE), name, word), definition), targets));

  it("find an input's uses in every caller", () => {
    const files = at(TANGLE, 'lib.yaml', 'flavour');
    const uses = ['lib.yaml:3 flavour', 'other.pipeline.yaml:2 flavour', 'pipeline.yaml:38 flavour'];
    assert.deepEqual(found(files, references, false), uses);
    assert.deepEqual(found(files, references, true), ['lib.yaml:1 flavour', ...uses]);
    assert.deepEqual(found(files, highlights), ['lib.yaml:1 flavour', 'lib.yaml:3 flavour']);
  });

  it("go from a ref to its line and back, also with a group's own file", () => {
    const gate = 'gate:\n          - { ref: [1.1, "1.2"], run: x }\n          - { ref: all, run: x }';
    const files = {
      [MAIN]: `stages:\n  - id: g\n    requirements: spec.md\n    stages:\n      - id: a\n        ${gate}`,
      'spec.md': SPEC,
    };
    assert.deepEqual(found(at(files, MAIN, '1.2'), definition), [
      'spec.md:9 The checkout shall show <b>a_price</b>.',
    ]);
    assert.deepEqual(found(at(files, 'spec.md', '2. The'), references, false), [
      'pipeline.yaml:7 1.2',
      'pipeline.yaml:8 all',
    ]);
  });

  it('link the paths of files that are there', () => {
    const here = project({ ...TANGLE, [MAIN]: `${TANGLE[MAIN]}  - { id: lost, uses: gone.yaml }\n` });
    assert.deepEqual(
      here.ask(links).map((link) => `${here.show(link)} ${here.nameOf(link.target)}`),
      [
        'pipeline.yaml:1 spec.md spec.md',
        'pipeline.yaml:35 task.md task.md',
        'pipeline.yaml:37 lib.yaml lib.yaml',
      ],
    );
  });
});

describe('server: document symbols', () => {
  it('are a tree, even of a file with errors', () => {
    const shown = (tree) =>
      tree.map(({ name, children }) => (children.length ? `${name}(${shown(children)})` : name)).join();
    const text =
      'inputs: { n: number }\nstages:\n  - id: g\n    stages: [{ id: a, gate: [{ ref: 1 }, { run: make }] }]\n  - run: "open\n';
    assert.equal(shown(project(text).ask(symbols)), 'inputs(n),g(a(ref 1,make)),(unnamed)');
  });
});

describe('server: colours', () => {
  it('mark clauses and expressions, across lines and escapes', () => {
    const text = `$0stages:
  - id: a
    outputs: { n: { description: '\${{ not.one }}' } }
    if: size(stages.run-tests.x) >= 1.5
    env: { A: "🙂 \${{ \\"b\\" in item }}" }
    gate:
      - require: >
          If a card is
          declined, then the cart shall stay.
`;
    assert.deepEqual(
      coloured(withCrlf({ [MAIN]: text })).join('|'),
      'function size|operator (|variable stages|operator .|property run-tests|operator .|property x|operator )|operator >=|number 1.5|' +
        'keyword ${{|string \\"b\\"|keyword in|variable item|keyword }}|' +
        'keyword If|parameter a card is|parameter declined|keyword then|type the cart|keyword shall|string stay',
    );
  });

  it('mark requirements files and prompts', () => {
    assert.deepEqual(coloured(at(TANGLE, 'spec.md', '#')).slice(0, 7), [
      'keyword WHEN',
      'parameter a card 💳 is declined',
      'keyword THEN',
      'type the **checkout',
      'keyword SHALL',
      'string keep',
      'string the cart',
    ]);
    assert.deepEqual(coloured(at(TANGLE, 'task.md', 'Do')).slice(0, 2), ['keyword ${{', 'variable inputs']);
  });
});

describe('server: quick fixes', () => {
  const gate = (lines) => `stages:\n  - id: a\n    gate:\n      - run: x\n        require: ${lines}\n`;

  it("offer a diagnostic's own fix, and never silence an error", () => {
    const here = project('stages:\r\n  - { name: 🙂, id: a, rnu: make }$0\r\n');
    const [fix, ...others] = here.ask(fixesAt);
    assert.deepEqual([fix.title, fix.diagnostics[0].code, others], ['Change to "run"', 'unknown-key', []]);
    assert.equal(here.edited(fix.edit.changes)[MAIN], 'stages:\r\n  - { name: 🙂, id: a, run: make }\r\n');
  });

  for (const [where, files] of Object.entries({
    'on one line': { [MAIN]: gate('The page shall load $0properly.') },
    'in a block': withCrlf({ [MAIN]: gate('|\n          The page shall\n          load $0properly.') }),
    'in quotes of two lines': { [MAIN]: gate('"The page shall\n          load $0properly."') },
    'beside another': { [MAIN]: gate('The page must load $0properly. # pawl-ignore: ears-modal as agreed') },
    'in a requirements file': {
      [MAIN]: 'requirements: spec.md\nstages: [{ id: a, gate: [{ ref: all, run: x }] }]',
      'spec.md': SPEC.replace('keep', 'keep $0properly'),
    },
  }))
    it(`silence a warning ${where}, and leave the plan as it was`, () => {
      const here = project(files);
      const { edit } = here.ask(fixesAt).find(({ title }) => /^Silence .*ears-vague/.test(title));
      const after = project(here.edited(edit.changes));
      assert.deepEqual(after.problems(), []);
      assert.deepEqual(after.workspace.all()[0].plan, here.workspace.all()[0].plan);
    });
});

describe('server: navigation', () => {
  const FEATURES = [
    hoverAt,
    definition,
    references,
    highlights,
    prepareRename,
    links,
    symbols,
    semanticTokens,
    fixesAt,
  ];
  const open = useServer();

  it("has nothing to say in other people's files", () => {
    for (const other of [
      { 'notes.md': `$0${SPEC}` },
      { 'ci.yaml': '$0steps:\n  - label: x\n    command: make\n' },
    ]) {
      const here = project({ ...TANGLE, ...other });
      for (const feature of FEATURES) assert.equal(here.ask(feature), null, feature.name);
    }
  });

  it('answers in a file that is cut off anywhere', () => {
    for (let end = 0; end < TANGLE[MAIN].length; end += 29) {
      const files = { ...TANGLE, [MAIN]: `${TANGLE[MAIN].slice(0, end)}$0` };
      const here = project(files);
      for (const feature of FEATURES) here.ask(feature);
      coloured(files);
    }
  });

  it('is served to an editor that takes no Markdown and no tree', async () => {
    const client = await open(folder(TANGLE));
    const ask = (method, more = {}) =>
      client.ask(`textDocument/${method}`, {
        textDocument: { uri: client.uri },
        position: { line: 6, character: 3 },
        ...more,
      });
    assert.deepEqual((await ask('hover')).contents, { kind: 'plaintext', value: 'agent coder · use claude' });
    assert.equal((await ask('references', { context: { includeDeclaration: true } })).length, 3);
    assert.equal((await ask('documentSymbol')).find(({ name }) => name === 'inner').containerName, 'nest');
    assert.ok((await ask('semanticTokens/full')).data.length > 100);
    assert.equal((await ask('rename', { newName: 'z' })).changes[client.uri].length, 3);
    await assert.rejects(ask('rename', { newName: 'critic' }), /is taken/);
    const shown = new Promise((resolve) => client.connection.onNotification('window/showMessage', resolve));
    await ask('rename', { position: { line: 19, character: 18 }, newName: 'z' });
    assert.match((await shown).message, /"again" must now write/);
  });
});
