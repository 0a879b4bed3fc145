// Small projects with a `$0` cursor, in a real workspace with no server around it.
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Workspace } from '../../server/workspace';

export const MAIN = 'pipeline.yaml';

const dir = resolve('/no-such-folder');

/** `given` is the main file's text, or texts by their names. All are open, and none is saved. */
export function project(given) {
  const marked = typeof given === 'string' ? { [MAIN]: given } : given;
  const workspace = new Workspace(() => {});
  const uriOf = (name) => pathToFileURL(join(dir, name)).href;
  const nameOf = (uri) => uri.slice(uriOf('.').length + 1);
  const files = {};
  const documents = {};
  for (const name of Object.keys(marked)) {
    files[name] = marked[name].replace('$0', '');
    documents[name] = TextDocument.create(uriOf(name), '', 1, files[name]);
    workspace.put(documents[name]);
  }
  const name = Object.keys(marked).find((each) => marked[each].includes('$0')) ?? MAIN;
  const position = documents[name].positionAt(marked[name].indexOf('$0'));
  return {
    workspace,
    files,
    documents,
    uriOf,
    nameOf,
    /** Calls a feature at the cursor. */
    ask: (feature, ...more) => feature(workspace, uriOf(name), position, ...more),
    /** Such as "pipeline.yaml:3 build". */
    show: ({ uri = uriOf(name), range }) =>
      `${nameOf(uri)}:${range.start.line + 1} ${documents[nameOf(uri)].getText(range)}`,
    edited(changes) {
      const texts = Object.keys(changes).map((uri) => [
        nameOf(uri),
        TextDocument.applyEdits(documents[nameOf(uri)], changes[uri]),
      ]);
      return { ...files, ...Object.fromEntries(texts) };
    },
    problems: () => workspace.all().flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code)),
  };
}

export const SPEC = `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a card 💳 is declined THEN the **checkout** SHALL keep
   the cart
2. The checkout shall show <b>a_price</b>.
`;

/** Every way to name something. Each name is one that no other text holds. */
export const TANGLE = {
  [MAIN]: `requirements: spec.md
x-check: &check { require: "The 🙂 count shall be positive.", expect: outputs.line-count > 0 }
inputs:
  dry-run: { type: boolean, default: false }
  "ticket": { type: string, description: What *to* build }
agents:
  coder: { use: claude }
  critic: { use: claude }
defaults: { agent: coder }
outputs:
  total: { type: number, value: 'stages.fan-out.results.map(r, r.outputs.weight).sum()' }
stages:
  - id: run-tests
    if: '!inputs.dry-run || "dry-run" in inputs'
    outputs: { line-count: { type: number, default: 0 } }
    run: echo "line-count=3" >> "$PAWL_OUTPUT"
    gate: [*check, { ref: 1, judge: critic }]
  - id: 'again'
    needs: run-tests
    outputs: { line-count: number }
    env: { A: "🙂 \\t \${{ stages[\\"run-tests\\"].outputs['line-count']-1 }}" }
    run: ./count
    gate: [*check]
  - id: fan-out
    needs: ["again", run-tests]
    for-each: [a, b]
    outputs: { weight: number }
    agent: coder
    prompt: >-
      Weigh 🙂 \${{ item }}
      for \${{ inputs.ticket }} and \${{ cel.bind(o, stages.again.outputs, o.line-count) }}
  - id: nest
    stages:
      - id: inner
        prompt-file: task.md
  - id: ship
    uses: lib.yaml
    with: { flavour: 'it''s \${{ inputs["ticket"] }}' }
    outputs: { address: { default: none } }
  - id: tell
    if: has(stages.ship.outputs.address)
    ask: |
      Is \${{ stages.ship.outputs.address }} up?
`,
  'lib.yaml': `inputs: { flavour: string }
outputs:
  address: { value: inputs.flavour + stages.upload.status }
stages:
  - { id: upload, run: make }
`,
  'other.pipeline.yaml': 'stages:\n  - { id: only, uses: lib.yaml, with: { flavour: x } }\n',
  'task.md': '🙂 Do ${{ inputs.ticket }} after ${{ stages.run-tests.status }}.\n',
  'spec.md': SPEC,
};

/** With the cursor inside the first `word` of a file. */
export function at(files, name, word) {
  const offset = files[name].indexOf(word) + 1;
  if (offset === 0) throw new Error(`${name} has no "${word}"`);
  return { ...files, [name]: `${files[name].slice(0, offset)}$0${files[name].slice(offset)}` };
}

export function mapTexts(files, change) {
  return Object.fromEntries(Object.keys(files).map((name) => [name, change(files[name])]));
}

export const withCrlf = (files) => mapTexts(files, (text) => text.replaceAll('\n', '\r\n'));
