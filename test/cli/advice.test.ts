import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { onPath } from '../support/conda';
import { CLI } from '../support/pawl';
import { folder } from '../support/scratch';

describe('the advice of a copy that is not on the PATH', () => {
  it('is short, and works when it is pasted, with or without a node on the PATH', () => {
    const home = folder();
    cpSync(dirname(CLI), home.path('my editor/dist'), { recursive: true });
    const bin = folder();
    symlinkSync(onPath('git'), bin.path('git'));
    const advised = () => {
      const project = folder();
      const options = { cwd: project.dir, env: { HOME: home.dir, PATH: bin.dir }, encoding: 'utf8' };
      const { stderr } = spawnSync(process.execPath, [home.path('my editor/dist/cli.js'), 'run'], options);
      const line = stderr.trim().split('\n').at(-1).trim();
      assert.equal(spawnSync('/bin/sh', ['-c', line], options).status, 0, line);
      assert.ok(project.has('pipeline.yaml'));
      return line;
    };
    assert.doesNotMatch(advised(), /^node /);
    symlinkSync(process.execPath, bin.path('node'));
    assert.equal(advised(), "node ~/'my editor/dist/cli.js' init");
  });
});
