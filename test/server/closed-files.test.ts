import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { highlights, references } from '../../server/navigation/references';
import { Workspace } from '../../server/workspace';
import { until } from '../support/pawl';
import { folder } from '../support/scratch';
import { useServer } from './client';

const USED = 'inputs: { size: number }\nstages: [{ id: a, if: inputs.size > 1, run: make }]\n';
const CALLER = 'stages: [{ id: a, uses: pipeline.yaml, with: { size: 1 } }]\n';
const NAMES = Array.from({ length: 12 }, (_, index) => `c${index}.pipeline.yaml`);

function callers() {
  const scratch = folder({
    'pipeline.yaml': USED,
    ...Object.fromEntries(NAMES.map((name) => [name, CALLER])),
  });
  return { scratch, uriOf: (name) => pathToFileURL(scratch.path(name)).href };
}

describe('server: closed pipelines', () => {
  const open = useServer();

  async function start() {
    const { scratch, uriOf } = callers();
    const client = await open(scratch);
    const list = (names) => client.tell('pawl/setPipelines', { uris: [client.uri, ...names.map(uriOf)] });
    const show = (names, pattern) =>
      until(() => names.every((name) => pattern.test(client.codes(uriOf(name))?.join() ?? 'nothing')));
    await list(NAMES);
    return { scratch, uriOf, client, list, show };
  }

  it('show the errors that an unsaved edit to a used file causes, until it is mended or dropped', async () => {
    const { client, show } = await start();
    await client.edit('stages: 1');
    await show(NAMES, /^bad-uses/);
    await client.edit(USED);
    await show(NAMES, /^$/);
    await client.edit(USED.replaceAll('size', 'count'));
    await show(NAMES, /unknown/);
    assert.deepEqual(await client.diagnostics(), []);
    await client.tell('textDocument/didClose', { textDocument: { uri: client.uri } });
    await show(NAMES, /^$/);
  });

  it('follow the disk, and lose their errors when they are mended, deleted or renamed', async () => {
    const { scratch, client, list, show } = await start();
    await client.tell('textDocument/didClose', { textDocument: { uri: client.uri } });
    scratch.write({ 'pipeline.yaml': 'stages: 1' });
    await show(NAMES, /^bad-uses/);
    await show(['pipeline.yaml'], /^[a-z]+-[a-z]+$/);

    const [mended, deleted, renamed, ...rest] = NAMES;
    scratch.write({ [mended]: USED });
    rmSync(scratch.path(deleted));
    renameSync(scratch.path(renamed), scratch.path('new.pipeline.yaml'));
    await show([mended, deleted, renamed], /^$/);
    await list([mended, ...rest, 'new.pipeline.yaml']);
    await show([...rest, 'new.pipeline.yaml'], /^bad-uses/);
  });

  it('show errors, but warnings only while they are open', async () => {
    const { scratch, client, show } = await start();
    scratch.write({
      [NAMES[0]]: 'agents: { idle: { use: claude } }\nstages: [{ id: a, needs: b, run: make }]',
    });
    await show([NAMES[0]], /^unknown-stage$/);
    scratch.write({ [NAMES[0]]: 'agents: { idle: { use: claude } }\nstages: [{ id: a, run: make }]' });
    const uri = await client.open(NAMES[0]);
    await show([NAMES[0]], /^unused-agent$/);
    await client.tell('textDocument/didClose', { textDocument: { uri } });
    await show([NAMES[0]], /^$/);
  });

  it('are not all compiled for each key, but are for references', () => {
    const { uriOf } = callers();
    const workspace = new Workspace(() => {});
    const [uri, position] = [uriOf('pipeline.yaml'), { line: 0, character: 11 }];
    workspace.list(['pipeline.yaml', ...NAMES].map(uriOf));
    const before = workspace.all();
    workspace.put(TextDocument.create(uri, 'yaml', 1, `${USED}#`));
    assert.equal(highlights(workspace, uri, position).length, 2);
    assert.equal(workspace.all().filter((each) => !before.includes(each)).length, 1 + 3);
    assert.equal(references(workspace, uri, position, false).length, 1 + NAMES.length);
  });
});
