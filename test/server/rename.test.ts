import assert from 'node:assert/strict';
import { prepareRename, rename } from '../../server/navigation/rename';
import { at, MAIN, mapTexts, project, TANGLE, withCrlf } from './navigating';

const NAMES =
  'dry-run ticket coder critic total run-tests again fan-out line-count weight inner flavour address upload'.split(
    ' ',
  );

describe('server: rename', () => {
  it("changes an agent's name where an expression gives it, and says where it cannot", () => {
    const text = `inputs: { who: string }
agents: { cheap: { use: claude }, strong: { use: codex } }
stages:
  - { id: a, prompt: Go., agent: "\${{ attempt > 1 ? 'strong' : 'cheap' }}" }
  - { id: b, prompt: Go., agent: "\${{ inputs.who }}" }
`;
    const before = project({ [MAIN]: text });
    const position = before.documents[MAIN].positionAt(text.indexOf('strong'));
    const { value } = rename(before.workspace, before.uriOf(MAIN), position, 'best');
    assert.equal(before.edited(value.changes)[MAIN], text.replaceAll('strong', 'best'));
    assert.match(value.note, /The agent of "b" comes from an expression/);
  });

  for (const [ending, files] of Object.entries({ LF: TANGLE, CRLF: withCrlf(TANGLE) })) {
    it(`changes every mention, from any of them, and leaves a clean pipeline (${ending})`, () => {
      const before = project(files);
      assert.deepEqual(
        before.problems().filter((code) => code !== 'no-sentence'),
        [],
      );
      for (const old of NAMES) {
        const mentions = Object.keys(files).flatMap((name) =>
          [...files[name].matchAll(new RegExp(old, 'g'))].map(({ index }) => [
            before.uriOf(name),
            before.documents[name].positionAt(index),
          ]),
        );
        for (const [index, [uri, position]] of mentions.entries()) {
          const name = ['z', 'a-longer_name-2', 'in', 'No'][index % 4];
          assert.equal(prepareRename(before.workspace, uri, position)?.placeholder, old);
          const result = rename(before.workspace, uri, position, name);
          assert.ok(result.ok, `${old}: ${result.message}`);
          const after = before.edited(result.value.changes);
          assert.deepEqual(
            after,
            mapTexts(files, (text) => text.replaceAll(old, name)),
          );
          if (index < 2) assert.deepEqual(project(after).problems(), before.problems());
        }
      }
    });
  }

  it('leaves alone what only has the same name', () => {
    const text = (name) => `inputs: { a: string }
stages:
  - { id: ${name}, run: a, outputs: { a: string } }
  - id: g
    env: { A: "\${{ stages.${name}.outputs.a + inputs.a + 'stages.a' }} $\${{ stages.a }}" }
    stages: [{ id: a, run: x }, { id: b, needs: a, if: stages.a.status == "passed", run: x }]
`;
    const here = project(text('a').replace('id: a', 'id: $0a'));
    assert.equal(here.edited(here.ask(rename, 'z').value.changes)[MAIN], text('z'));
  });

  it('says when a command must be changed by hand', () => {
    assert.match(
      project(at(TANGLE, MAIN, 'line-count')).ask(rename, 'n').value.note,
      /"again" must now write/,
    );
    const script = (name) =>
      `stages:\n  - id: a\n    outputs: { ${name}: string }\n    run: |\n      echo n=1 > .env\n      {\n        echo "${name}=$n"\n      } >> "$PAWL_OUTPUT"\n`;
    const here = project(script('n').replace('{ n', '{ $0n'));
    const { changes, note } = here.ask(rename, 'm').value;
    assert.deepEqual(
      [here.edited(changes)[MAIN], note],
      [script('m'), 'Look at line 5 of pipeline.yaml, where "n" may still be written or read.'],
    );
  });

  for (const [files, name, cause] of [
    [at(TANGLE, MAIN, 'again'), '2 x', /not a valid stage id. Start with a letter/],
    [at(TANGLE, MAIN, 'ticket'), '', /not a valid field name/],
    [at(TANGLE, MAIN, 'again'), 'ship', /taken by another stage/],
    [at(TANGLE, MAIN, 'coder'), 'critic', /taken by another agent/],
    [at(TANGLE, MAIN, 'run-tests'), 'inner', /line 1 of task.md would mean the stage on line 34 .* nearest/],
    [at(TANGLE, MAIN, 'inner'), 'run-tests', /nearest stage wins/],
    [
      {
        ...at(TANGLE, 'lib.yaml', 'flavour'),
        'other.pipeline.yaml': `${TANGLE['other.pipeline.yaml']}  - "open`,
      },
      'b',
      /line 3 of other.pipeline.yaml may hide a use of "flavour"/,
    ],
    [
      { ...at(TANGLE, MAIN, 'ticket'), 'task.md': '${{ inputs.ticket + }}' },
      'b',
      /line 1 of task.md may hide/,
    ],
    ['stages:\n  - { id: &n $0a, run: make, cwd: *n }', 'b', /alias .* "cwd"/],
    [
      'inputs: { $0a: number, b: number }\nstages:\n  - { id: s, run: x, if: inputs.b-1 > inputs.a }',
      'b-1',
      /would mean the input/,
    ],
    [
      'inputs: { $0a: number }\nstages:\n  - { id: s, run: x, if: "[inputs, {\'c\': 1}][0].a > 1" }',
      'b',
      /would break line 3/,
    ],
  ])
    it(`refuses ${JSON.stringify(name)} with ${cause}`, () =>
      assert.match(project(files).ask(rename, name).message, cause));

  it('has nothing to rename on a key, or in a file that is not ours', () => {
    assert.equal(project(at(TANGLE, MAIN, 'needs')).ask(prepareRename), null);
    assert.equal(project({ ...TANGLE, 'notes.md': '${{ inputs.$0ticket }}' }).ask(rename, 'x'), null);
  });
});
