import assert from 'node:assert/strict';
import { folder } from '../support/scratch';
import { startServer } from './in-process';
import { allRequests, sweep } from './sweep';

const FILES = {
  'r.md': '- **FR-1**: The shop shall open\n',
  'p.md': 'Do ${{ run.id }}\n',
  'u.yaml': 'inputs: { k: string }\nstages: [{ id: x, ask: "${{ inputs.k }}" }]\n',
};

// The work grows with the square of a file's length, so the keys are spread over several.
const EXAMPLES = [
  'requirements: r.md\nstages:\n- id: a\n  gate:\n  - {ref: FR-1, run: x}\n  - require: If 😀, it must go\n',
  'inputs: {n: list}\nstages:\n- id: a # 😀\n  if: inputs.n.all(x, x)\n  ask: |\n    ${{ run.id }}\n',
  'stages:\n- {id: a-b, ask: &q Q}\n- id: c\n  needs: a-b\n  uses: u.yaml\n  with: {k: "😀${{ stages.a-b.status }}"}\n',
  'agents: {c: {use: kiro}}\nstages:\n- id: a\n  prompt-file: p.md\n  agent: c\n  rety: 2\n',
];

describe('every request that the server announces', () => {
  let server: ReturnType<typeof startServer>;
  before(async () => {
    server = startServer(folder(FILES));
    server.announced = (await server.initialized).capabilities;
  });
  after(() => server.stop());

  it('is answered at every position of every prefix of a file', () => {
    const fruitful = new Set();
    const prefixes = EXAMPLES.flatMap((text) =>
      [...text].map((_, index, all) => all.slice(0, index + 1).join('')),
    );
    for (const prefix of new Set(['', ...prefixes]))
      sweep(server, prefix, (name, _offset, ranges) => ranges.length > 0 && fruitful.add(name));
    assert.deepEqual([...fruitful].sort(), allRequests(server).sort());
  }).timeout(600_000);

  it('points at the same text with emoji and CRLF as without', () => {
    const answers = (text) => {
      const found = [];
      const plain = (part) => part.replaceAll('\r', '').replaceAll('😀', 'é');
      sweep(server, text, (name, offset, ranges, document) => {
        const place = (position) => plain(text.slice(0, document.offsetAt(position))).length;
        const spans = ranges.map(({ start, end }) => `${place(start)}-${place(end)}`);
        found.push(`${name} at ${plain(text.slice(0, offset)).length}: ${spans}`);
      });
      return found;
    };
    for (const text of EXAMPLES)
      assert.deepEqual(answers(text.replaceAll('\n', '\r\n')), answers(text.replaceAll('😀', 'é')));
  });
});
