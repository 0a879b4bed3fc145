import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { needsShellcheck } from '../compiler/catalog';
import { pawl, until } from '../support/pawl';
import { isAlive } from '../support/project';
import { folder } from '../support/scratch';
import { useServer } from './client';

const LOOSE = 'stages:\n  - id: a\n    run: rm $A\n';

describe("server: ShellCheck's findings", () => {
  const open = useServer();
  const findings = (client) =>
    until(async () => (await client.diagnostics()).length > 0 && client.diagnostics());

  /** A server whose ShellCheck is this script. */
  async function withProgram(script, options?) {
    const scratch = folder({ 'pipeline.yaml': LOOSE });
    scratch
      .write({ 'bin/shellcheck': `#!/bin/sh\ncd '${scratch.dir}'\n${script}\n` })
      .executable('bin/shellcheck');
    const env = { PATH: `${scratch.path('bin')}${delimiter}${process.env.PATH}` };
    return { scratch, client: await open(scratch, { env, options }) };
  }

  describe('where it is installed', () => {
    before(needsShellcheck);

    it('are those of `pawl validate`, in any editor, with their fixes', async () => {
      const text = `stages:\n  - id: quiet\n    run: rm $B # pawl-ignore: shellcheck\n  - id: a\n    run: |\n      echo 😀\n      rm $A\n`;
      const scratch = folder({ 'pipeline.yaml': text });
      const client = await open(scratch, { options: { listsPipelines: false } });
      const { diagnostics } = (await pawl(scratch, 'validate', '--json')).json;
      const found = await findings(client);
      assert.deepEqual(
        found.map(({ range: { start }, code, message }) => [
          start.line + 1,
          start.character + 1,
          code,
          message,
        ]),
        diagnostics.map(({ line, column, code, message }) => [line, column, code, message]),
      );
      const params = {
        textDocument: { uri: client.uri },
        range: found[0].range,
        context: { diagnostics: [] },
      };
      const [fix, silencer] = await client.ask('textDocument/codeAction', params);
      const fixed = TextDocument.applyEdits(
        TextDocument.create('', '', 1, text),
        fix.edit.changes[client.uri],
      );
      assert.equal(fixed, text.replace('$A', '"$A"'));
      assert.match(silencer.title, /^Silence/);
    });

    it('move with their script, and go with the edit that changes it', async () => {
      const client = await open(folder({ 'pipeline.yaml': LOOSE }));
      await findings(client);
      const firstAfter = async (text) => {
        await client.edit(text);
        const { diagnostics } = await until(() =>
          client.published.find(({ version }) => version === client.version),
        );
        return diagnostics.map(({ range }) => range.start.line);
      };
      assert.deepEqual(await firstAfter(`\n\n${LOOSE}`), [4]);
      assert.deepEqual(await firstAfter(LOOSE.replace('$A', '"$A" $B')), []);
      assert.equal((await findings(client))[0].range.start.character, 17);
    });
  });

  it('keep no other diagnostic waiting, and an edit ends the check of the older text', async () => {
    const { scratch, client } = await withProgram('echo $$ >> pids; exec sleep 600');
    const pids = () =>
      (existsSync(scratch.path('pids')) ? scratch.read('pids').match(/\d+(?=\n)/g) : null) ?? [];
    const ended = (pid) => until(() => !isAlive(Number(pid)));
    await until(() => pids().length === 1);
    await client.edit(`${LOOSE.replace('$A', '$B')}    bogus: 1\n`);
    assert.equal((await client.diagnostics())[0].code, 'unknown-key');
    await ended(pids()[0]);
    await until(() => pids().length === 2);
    await client.tell('textDocument/didClose', { textDocument: { uri: client.uri } });
    await ended(pids()[1]);
    assert.deepEqual(client.messages, []);
  });

  it('wait for trust, and a failure is told', async () => {
    const { scratch, client } = await withProgram('cat >> given; echo broken >&2; exit 3', {
      trusted: false,
    });
    // A trusted server, started later, shows that the first has had the time to start its own.
    const trusted = await withProgram('exit 3');
    await until(() => trusted.client.messages.length > 0);
    assert.equal(existsSync(scratch.path('given')), false);
    await client.tell('pawl/didGrantTrust', {});
    await until(() => client.messages.length > 0);
    assert.deepEqual(client.messages, ['A script was not checked: ShellCheck failed (broken).']);
    assert.match(scratch.read('given'), /rm \$A/);
  });
});
