import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { analyse } from '../../server/pipeline';
import { pawl, until } from '../support/pawl';
import { folder } from '../support/scratch';
import { DOOR, SPEC } from '../support/spec';
import { useServer } from './client';

const CLEAN = 'stages:\n  - id: build\n    run: make\n';

describe('server: diagnostics', () => {
  const open = useServer();

  it('follow unsaved edits, and clear', async () => {
    const client = await open(folder({ 'pipeline.yaml': CLEAN }));
    assert.deepEqual(await client.diagnostics(), []);

    await client.edit(`${CLEAN}    timeuot: 5m\n`);
    const [found, ...others] = await client.diagnostics();
    assert.deepEqual(others, []);
    assert.deepEqual(found.range, { start: { line: 3, character: 4 }, end: { line: 3, character: 11 } });
    assert.deepEqual([found.severity, found.source, found.code], [1, 'pawl', 'unknown-key']);

    await client.edit(CLEAN);
    assert.deepEqual(await client.diagnostics(), []);
  });

  it("mark the `uses` line for an error in another file, and not that file's own place", async () => {
    const files = {
      'pipeline.yaml': 'stages:\n  - id: a\n    uses: other.yaml\n',
      'other.yaml': `${CLEAN}    bogus: 1\n`,
    };
    const found = await (await open(folder(files))).diagnostics();
    assert.deepEqual(
      found.map(({ code, range }) => [code, range.start.line]),
      [['bad-uses', 2]],
    );
  });

  for (const [name, use, sound, unsound, code] of [
    ['lib/other.yaml', 'stages: [{ id: a, uses: lib/other.yaml }]', CLEAN, 'stages: 1', 'bad-uses'],
    [
      'task.md',
      'agents: { c: { use: gemini } }\nstages: [{ id: a, prompt-file: task.md }]',
      'Do it.',
      '${{ nope }}',
      'bad-prompt-file',
    ],
    [
      'spec.md',
      'requirements: spec.md\nstages: [{ id: a, gate: [{ ref: [1, 2], run: make }] }]',
      SPEC,
      SPEC.replace('ment 2', 'ment 3'),
      'unknown-ref',
    ],
  ]) {
    it(`follow ${name} as it is made, edited unsaved, closed and saved`, async () => {
      const scratch = folder({ 'pipeline.yaml': use });
      const client = await open(scratch);
      await until(() => client.codes()?.length === 1);
      scratch.write({ [name]: sound });
      await until(() => client.codes().length === 0);
      const uri = await client.open(name, unsound);
      await until(() => client.codes().includes(code));
      await client.tell('textDocument/didClose', { textDocument: { uri } });
      await until(() => client.codes().length === 0);
      scratch.write({ [name]: unsound });
      await until(() => client.codes().includes(code));
    });
  }

  it('follow a folder of specs as it gains and loses a file, whose criteria can be found', async () => {
    const pipeline =
      'requirements: change\nstages: [{ id: a, gate: [{ ref: [gate.opening, door], run: make }] }]';
    const scratch = folder({ 'pipeline.yaml': pipeline, 'change/specs/door/spec.md': DOOR });
    const client = await open(scratch);
    await until(() => client.codes()?.includes('unknown-ref'));
    scratch.write({ 'change/specs/gate/spec.md': `${DOOR}\n## Notes\n\nThe gate SHALL creak.\n` });
    await until(() => client.codes().length === 0);
    const spec = await client.open('change/specs/gate/spec.md');
    await until(() => client.codes(spec)?.includes('unread-criterion'));

    const at = { textDocument: { uri: client.uri }, position: { line: 1, character: 35 } };
    const places = await client.ask('textDocument/definition', at);
    assert.deepEqual(
      places.map((each) => [each.targetUri ?? each.uri, (each.targetRange ?? each.range).start.line]),
      [4, 6, 11].map((line) => [spec, line]),
    );
    assert.match((await client.ask('textDocument/hover', at)).contents.value, /latch lifts.*specs\/gate/s);
    const offered = await client.ask('textDocument/completion', at);
    const labels = (offered.items ?? offered).map(({ label }) => label);
    for (const label of ['gate', 'gate.opening', 'door.opening.a-guest-rings'])
      assert.ok(labels.includes(label), label);
    const lenses = await client.ask('textDocument/codeLens', { textDocument: { uri: spec } });
    assert.deepEqual(
      lenses.map(({ command }) => command.title.startsWith('a (run)')),
      [true, true, true],
    );

    rmSync(scratch.path('change/specs/gate'), { recursive: true });
    await until(() => client.codes().includes('unknown-ref'));
  });

  it('are shown in a requirements file, and in no other document', async () => {
    const pipeline = 'requirements: spec.md\nstages: [{ id: a, gate: [{ ref: all, run: make }] }]';
    const vague = SPEC.replace('beep', 'beep properly');
    const client = await open(folder({ 'pipeline.yaml': pipeline, 'spec.md': vague }));
    const others = [await client.open('notes.md', vague), await client.open('compose.yaml', 'services: {}')];
    const spec = await client.open('spec.md');
    await until(() => client.codes(spec)?.includes('ears-vague'));
    assert.deepEqual(
      others.map((uri) => client.codes(uri)),
      [undefined, undefined],
    );
  });

  it("leave another tool's pipeline.yaml alone", async () => {
    const client = await open(folder({ 'pipeline.yaml': 'steps:\n  - label: Test\n    command: make\n' }));
    assert.deepEqual([client.lenses, await client.ask('pawl/pipelines', {}), client.published], [[], [], []]);
    await client.edit('stages: 1');
    assert.equal((await client.diagnostics()).length, 1);
  });

  it('show a failed criterion of the latest run on its line, wherever that moves, until it passes', async () => {
    const failing = '      - require: The file shall exist.\n        run: test -f file\n';
    const head = 'stages:\n  - id: a\n    gate:\n';
    const scratch = folder({ 'pipeline.yaml': head + failing });
    const client = await open(scratch);
    await pawl(scratch, 'run');
    await until(() => client.codes().includes('failed-criterion'));
    await client.edit(`${head}      - { require: The build shall pass., run: make }\n${failing}`);
    const [found] = await client.diagnostics();
    assert.equal(found.range.start.line, 4);
    assert.match(found.message, /failed in run .*exited with code 1/);
    await pawl(scratch.write({ file: '' }), 'resume');
    await until(() => client.codes().length === 0);
  });

  it('count columns in UTF-16, with CRLF', async () => {
    const line = '  - { name: "🚀🚀", id: a, run: make, bogus: 1 }';
    const client = await open(folder({ 'pipeline.yaml': `stages:\r\n${line}\r\n` }));
    const [{ range }] = await client.diagnostics();
    assert.equal(range.start.line, 1);
    assert.equal(line.slice(range.start.character, range.end.character), 'bogus');
  });

  it('leave no backlog after quick edits', async () => {
    const client = await open(folder({ 'pipeline.yaml': CLEAN }));
    await Promise.all(Array.from({ length: 200 }, (_, index) => client.edit(`${CLEAN}key${index}: 1\n`)));
    assert.match((await client.diagnostics())[0].message, /key199/);
    assert.ok(client.published.length < 50, `${client.published.length} of 200 edits were checked`);
  });

  it('of unsaved text are withdrawn when the file is closed', async () => {
    const client = await open(folder({ 'pipeline.yaml': CLEAN }));
    await client.edit('stages: [');
    assert.notDeepEqual(await client.diagnostics(), []);
    await client.tell('textDocument/didClose', { textDocument: { uri: client.uri } });
    await until(() => client.published.at(-1).diagnostics.length === 0);
  });

  it('show a crash of the compiler as an error', () => {
    const crash = () => {
      throw new RangeError('too deep');
    };
    const [found] = analyse('file:///pipeline.yaml', '/pipeline.yaml', () => CLEAN, crash).diagnostics;
    assert.deepEqual([found.severity, found.code], ['error', 'internal-error']);
    assert.match(found.message, /RangeError: too deep/);
  });
});
