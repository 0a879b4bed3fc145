import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { stage, work } from '../compiler/fixtures';
import { folder } from '../support/scratch';
import { useServer } from './client';

describe('server: slips', () => {
  const open = useServer();
  const reads = work('cwd: ${{ inputs.target }}');
  const gate = (...lines) => work('gate:', '  - require: The tests shall pass.', ...lines);

  it('each get one finding, whose quick fix gives what was meant', async () => {
    const client = await open(folder({ 'pipeline.yaml': work() }));
    for (const [code, ...texts] of [
      [
        'joined-lines',
        gate('    run: echo 🙂', '      npm test'),
        gate('    run: |', '      echo 🙂', '      npm test'),
      ],
      [
        'misplaced-key',
        `inputs:\n  target:\n  default: staging\n${reads}`,
        `inputs:\n  target:\n    default: staging\n${reads}`,
      ],
      [
        'missed-indent',
        `inputs:\n  target:\n  type: string\n${reads}`,
        `inputs:\n  target:\n    type: string\n${reads}`,
      ],
      [
        'not-an-expression',
        stage('run: echo ${ run.id }'),
        stage('env:', '  RUN_ID: "${{ run.id }}"', 'run: echo "$RUN_ID"'),
      ],
      [
        'unset-variable',
        gate('    run: t "$PAWL_REPORT"'),
        gate('    tests:', '      run: t "$PAWL_REPORT"'),
      ],
    ]) {
      const [before, after] = texts.map((text) => text.replaceAll('\n', '\r\n'));
      await client.edit(before);
      const diagnostics = (await client.diagnostics()).filter((found) => found.code !== 'shellcheck');
      assert.deepEqual(
        diagnostics.map((found) => found.code),
        [code],
      );
      const [{ edit }] = await client.connection.sendRequest('textDocument/codeAction', {
        textDocument: { uri: client.uri },
        range: diagnostics[0].range,
        context: { diagnostics },
      });
      assert.equal(
        TextDocument.applyEdits(TextDocument.create(client.uri, 'yaml', 1, before), edit.changes[client.uri]),
        after,
      );
      await client.edit(after);
      assert.deepEqual(await client.diagnostics(), []);
    }
  });
});
