import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { CLI, pawl } from '../support/pawl';
import { folder } from '../support/scratch';

describe('pawl lsp', () => {
  it('serves an editor until it is told to exit', async () => {
    const child = spawn(process.execPath, [CLI, 'lsp', '--stdio', `--clientProcessId=${process.pid}`]);
    const exited = once(child, 'exit');
    const connection = createProtocolConnection(child.stdout, child.stdin);
    connection.listen();
    const { serverInfo } = await connection.sendRequest('initialize', { rootUri: null, capabilities: {} });
    await connection.sendRequest('shutdown');
    await connection.sendNotification('exit');
    assert.deepEqual([serverInfo.name, await exited], ['pawl', [0, null]]);
    connection.dispose();
  });

  it('names the flag that it needs', async () => {
    const { code, stderr } = await pawl(folder(), 'lsp');
    assert.equal(code, 2);
    assert.match(stderr, /--stdio/);
  });
});
