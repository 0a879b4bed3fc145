import assert from 'node:assert/strict';
import { project } from '../support/project';

const stage = (criterion, work = 'true') =>
  `stages: [${JSON.stringify({ id: 'a', retry: 2, run: `trace work; ${work}`, gate: [criterion] })}]`;
const script = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });

async function outcome(p) {
  const [{ criteria, attempts }] = (await p.json(1, 'run')).stages;
  return [criteria[0].verdict, attempts];
}

describe('a check whose program is missing', () => {
  it('stops the stage at once, and is checked again without the work once that is installed', async () => {
    const p = project(
      stage({ run: 'npm test' }, `echo "import 'absent-tool'" > new.test.js`),
      script('absent-tool'),
    );
    assert.match((await p.json(1, 'run')).reason, /needs "absent-tool", which is not installed/);
    p.out.write({ 'bin/absent-tool': '#!/bin/sh\n' }).executable('bin/absent-tool');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['work']);
  });

  it('fails pawl check', async () => {
    const p = project('stages: [{ id: a, gate: [{ run: "true" }, { run: [absent-tool] }] }]');
    assert.equal((await p.json(1, 'check', 'a')).criteria[1].verdict, 'error');
  });

  for (const [what, criterion, files] of [
    ['a list', { run: ['absent-tool'] }],
    ['tests', { tests: { run: 'absent-tool > "$PAWL_REPORT"' } }],
    ['an installed path', { run: 'node node_modules/absent/cli.js' }],
    ['an interpreter', { run: './check' }, { check: '#!/usr/bin/absent-tool\n' }],
    ['an interpreter behind env', { run: './check' }, { check: '#!/usr/bin/env absent-tool\n' }],
  ]) {
    it(`is an error for ${what}`, async () => {
      const p = project(stage(criterion), files);
      if (files) p.executable('check');
      assert.deepEqual(await outcome(p), ['error', 1]);
    });
  }

  for (const [what, run, work, files] of [
    ['was to build it', './build/app'],
    ['was to write it', 'bash new.sh'],
    [
      'was to write that function',
      'bash check.sh',
      'true',
      { 'check.sh': '. ./lib.sh\ngreet', 'lib.sh': '' },
    ],
    ['deleted it', 'sh check.sh', 'rm -f tools/own', { 'check.sh': 'own', 'tools/own': '' }],
    ['named it in a script', 'sh check.sh', 'echo absent-tool > check.sh', { 'check.sh': 'false' }],
    ['gave it a wrong interpreter', './new.py', 'echo "#!/bin/absent-tool" > new.py; chmod +x new.py'],
  ]) {
    it(`is a failure where the work ${what}`, async () =>
      assert.deepEqual(await outcome(project(stage({ run }, work), files)), ['failed', 2]));
  }

  it('has failed first where the work is to write it', async () => {
    await project(
      stage({ run: './new.sh', 'fails-first': true }, 'echo true > new.sh; chmod +x new.sh'),
    ).json(0, 'run');
  });
});
