import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import { baseEnvironment } from '../../../runtime/runner/processes/environment';
import { bundle } from '../../../runtime/system/installation';
import { folder } from '../../support/scratch';

describe('the environment of stages', () => {
  const { env, execPath } = process;
  afterEach(() => {
    Object.assign(process, { env, execPath });
    delete process.versions.electron;
  });

  it('leaves out what belongs to the editor or to an outer stage', () => {
    const kept = {
      HOME: '/home',
      VSCODE_GIT_ASKPASS_MAIN: 'a',
      VSCODE_GIT_IPC_HANDLE: 'b',
      PAWL_TREE_A_1: '1',
    };
    const dropped = { ELECTRON_RUN_AS_NODE: '1', VSCODE_PID: '2', PAWL_OUTPUT: 'c', PAWL_RUN_ID: 'd' };
    process.env = { ...kept, ...dropped, PAWL_STORE: 'store', PATH: '/bin' };
    const scratch = folder();
    assert.deepEqual(baseEnvironment(scratch.dir), {
      ...kept,
      PAWL_STORE: resolve('store'),
      PATH: `${scratch.path('bin')}:/bin`,
    });
  });

  for (const name of [`it's "$(odd)"\n日本`, 'a:b']) {
    it(`has a pawl that runs this installation, under Electron and in a folder named ${JSON.stringify(name)}`, () => {
      const scratch = folder({
        [`${name}/electron`]: '#!/bin/sh\nprintf "%s|" "$ELECTRON_RUN_AS_NODE" "$@"',
      });
      process.execPath = scratch.path(name, 'electron');
      process.versions.electron = '39.0.0';
      chmodSync(process.execPath, 0o755);
      const options = { env: baseEnvironment(scratch.path(name)), encoding: 'utf8' } as const;
      assert.equal(execFileSync('pawl', ['a b', '$c'], options), `1|${bundle('cli')}|a b|$c|`);
    });
  }
});
