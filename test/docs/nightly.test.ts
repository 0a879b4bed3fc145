// Runs the recipe of docs/remote.md: each job in a fresh shallow clone, and the remote behind a token over HTTP.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { parse } from 'yaml';
import { actionStep } from '../support/action';
import { gitOverHttp } from '../support/git-server';
import { CLI, startProgram, until } from '../support/pawl';
import { project } from '../support/project';
import { folder } from '../support/scratch';
import { blocksOf } from './manual';

const [pipeline, workflow, morning] = blocksOf('docs/remote.md').map(({ text }) => text);

const SCRIPTS = {
  'scripts/upgrade': '#!/bin/sh\ntrace upgrade; echo 2 > version\n',
  'scripts/soak': '#!/bin/sh\ntrace soak; hold soak\n',
  'scripts/publish': '#!/bin/sh\ntrace publish $(cat version)\n',
};

describe('the nightly in CI', () => {
  // The runner interrupts a job that times out, and later kills what is left of it.
  for (const ending of ['interrupted', 'killed']) {
    it(`goes on after a job that was ${ending}, and is approved from a laptop`, async () => {
      const { url, bare, authorization } = await gitOverHttp('x-access-token:token');
      const source = project(pipeline, SCRIPTS);
      source
        .executable(...Object.keys(SCRIPTS))
        .commit()
        .git('push', '-q', bare.dir, 'main');
      const checkout = () => {
        const clone = folder();
        clone.git('clone', '-q', '--depth=1', `file://${bare.dir}`, '.');
        clone.git('remote', 'set-url', 'origin', url);
        clone.git('config', `http.${new URL(url).origin}/.extraheader`, `AUTHORIZATION: ${authorization}`);
        return clone;
      };
      const job = (name) => {
        const given = parse(workflow.replaceAll(/\$\{\{ github.run_id \}\}/g, '7')).jobs[name].steps[1].with;
        const { args, env } = actionStep(given);
        const files = folder();
        const github = { GITHUB_OUTPUT: files.path('output'), GITHUB_STEP_SUMMARY: files.path('summary') };
        return { files, ...startProgram('bash', args, checkout(), { ...env, ...source.env, ...github }) };
      };
      const passes = async ({ done, files }, status) => {
        const { code, all } = await done;
        assert.deepEqual([code, files.read('output')], [0, `id=nightly-7\nstatus=${status}\n`], all);
        assert.match(files.read('summary'), /A maintainer shall accept the upgrade/);
      };

      const first = job('first');
      await source.held('soak');
      await until(() =>
        bare.git('grep', '-h', '"events"', 'refs/pawl/runs/nightly-7').includes('stage-finished'),
      );
      if (ending === 'interrupted') first.child.kill('SIGINT');
      else {
        // The step's one child is Pawl.
        const owner = execFileSync('pgrep', ['-P', String(first.child.pid)], { encoding: 'utf8' });
        process.kill(Number(owner), 'SIGKILL');
      }
      assert.notEqual((await first.done).code, 0);
      source.release('soak');
      await passes(job('second'), 'waiting');

      const laptop = checkout().write({ version: 'mine' });
      const script = `pawl() { "${process.execPath}" "${CLI}" "$@"; }\n${morning}`;
      const { code, all } = await startProgram('bash', ['-ec', script], laptop, process.env).done;
      assert.deepEqual(
        [code, laptop.git('status', '--short'), laptop.read('version')],
        [0, '?? version', 'mine'],
        all,
      );
      assert.match(all, /Publish it\?.*^\+2$.*is paused/ms);

      await passes(job('first'), 'passed');
      assert.deepEqual(source.trace, ['upgrade', 'soak', 'soak', 'publish 2']);
    });
  }
});
