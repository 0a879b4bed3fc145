import assert from 'node:assert/strict';
import { diagnostics } from '../../server/features/diagnostics';
import { analyse } from '../../server/pipeline';
import { until } from '../support/pawl';
import { folder } from '../support/scratch';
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

  it('are withdrawn when the file is closed', async () => {
    const client = await open(folder({ 'pipeline.yaml': 'stages: [' }));
    assert.notDeepEqual(await client.diagnostics(), []);
    await client.tell('textDocument/didClose', { textDocument: { uri: client.uri } });
    await until(() => client.published.at(-1).diagnostics.length === 0);
  });

  it('show a crash of the compiler as an error', () => {
    const crash = () => {
      throw new RangeError('too deep');
    };
    const [found] = diagnostics(analyse('file:///pipeline.yaml', '/pipeline.yaml', () => CLEAN, crash));
    assert.deepEqual([found.severity, found.code], [1, 'internal-error']);
    assert.match(found.message, /RangeError: too deep/);
  });
});
