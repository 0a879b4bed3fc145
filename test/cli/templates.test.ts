import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { jobTemplate } from '../../cli/pipelines/job-template';
import { JOBS } from '../../cli/pipelines/jobs';
import { describeProject } from '../../cli/projects/project';
import { compile } from '../../compiler/compile';
import { startPawl } from '../support/pawl';
import { Project } from '../support/project';
import { folder, repository } from '../support/scratch';
import { hasTerminal, KEYS, onTerminal } from './terminal';

const test = (name, body) => `require('node:test')('${name}', () => { ${body} });\n`;
const NODE = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'src/a.js': 'module.exports = 1;\n',
  'src/b.js': 'module.exports = 1;\n',
  'test/a.js': test('loads', "require('../src/a');"),
};
const SKIPPING = { ...NODE, 'test/skip.js': "const test = require('node:test'); test.skip('later');" };
const NEW_TEST = test('is two', "require('node:assert').equal(require('../src/a'), 2);");

// It judges where it is asked to, and otherwise does what its stage's name says.
const AGENT = String.raw`
const fs = require('node:fs');
const task = fs.readFileSync(0, 'utf8');
const stage = process.env.PAWL_STAGE;
if (task.startsWith('You are judging')) {
  const ids = [...task.split('\n\n')[1].matchAll(/^- (\S+): /gm)].map(([, id]) => id);
  console.log(JSON.stringify({ verdicts: ids.map((id) => ({ id, pass: true, reason: 'Seen.' })) }));
} else if (stage === 'specify') {
  fs.mkdirSync('specs');
  fs.writeFileSync(/specs\/\S+\.md/.exec(task)[0], '## Acceptance Criteria\n\n1. The module shall give 2.\n');
} else {
  if (/implement|reproduce/.test(stage)) fs.writeFileSync('test/two.js', ${JSON.stringify(NEW_TEST)});
  if (/reproduce/.test(stage)) console.log('{ "test": "is two" }');
  else fs.writeFileSync(/\[(.*)\]/.exec(stage)?.[1] ?? 'src/a.js', 'module.exports = 2;\n');
}`;

function uncommitted(files) {
  const scratch = folder(files);
  scratch.git('init', '-q');
  return scratch;
}

describe('pawl init --template', () => {
  for (const [name, make, files, worktree, commits] of [
    ['a healthy project', repository, NODE, true, true],
    ['a skipped test', repository, SKIPPING, true, true],
    ['no commands', repository, { README: '' }, true, true],
    ['a lint and no tests', repository, { Makefile: 'lint:\n\ttrue\n' }, true, true],
    [
      'an ignored file that tests may need',
      repository,
      { ...NODE, '.gitignore': 'data', data: '' },
      false,
      true,
    ],
    ['no commit', uncommitted, NODE, false, false],
    ['no repository', folder, NODE, false, false],
  ])
    it(`has no finding, and asks only for what can be had, with ${name}`, () => {
      const project = describeProject(make(files).dir);
      for (const job of Object.keys(JOBS)) {
        const text = jobTemplate(job, project, 'codex');
        const { plan, diagnostics } = compile('pipeline.yaml', () => text);
        assert.deepEqual(diagnostics, [], text);
        assert.deepEqual(
          [parse(text).worktree === true, plan.checkpoint.files === 'commit'],
          [worktree, commits],
        );
      }
    });

  it('stays valid with what its comment says to add', () => {
    const project = describeProject(repository(NODE).dir);
    for (const job of Object.keys(JOBS)) {
      const text = jobTemplate(job, project, 'codex');
      const [permissions, guard, wait] = [/permissions: .*/, /guard: \{.*\}/, /wait: \w+/].map(
        (key) => key.exec(text)[0],
      );
      const edited = text
        .replace('  coder:\n', `$&    ${permissions}\n    ${wait}\n`)
        .replace('\ndefaults:\n', `$&  ${guard}\n`);
      assert.deepEqual(compile('pipeline.yaml', () => edited).diagnostics, [], edited);
    }
  });

  for (const [job, input, make, files, changed] of [
    ['feature', 'idea', repository, NODE, /^specs\/.*\nsrc\/a\.js\ntest\/two\.js$/],
    ['bugfix', 'bug', repository, SKIPPING, /^src\/a\.js\ntest\/two\.js$/],
    ['modules', 'change', repository, NODE, /^src\/a\.js\nsrc\/b\.js$/],
    ['bugfix', 'bug', uncommitted, NODE],
    ['feature', 'idea', folder, NODE],
  ])
    it(`runs ${job} to a pass ${changed ? 'on a branch' : `in place (${make.name})`}`, async () => {
      const p = new Project(make(files).dir);
      await p.json(0, 'init', '--template', job);
      const command = JSON.stringify([
        process.execPath,
        p.out.write({ 'agent.cjs': AGENT }).path('agent.cjs'),
      ]);
      p.write({
        'pipeline.yaml': p
          .read('pipeline.yaml')
          .replace(/ use: \w+/g, ` protocol: stdin\n    command: ${command}`),
      });
      const { branch } = await p.json(0, 'run', '-i', `${input}=It must give 2.`);
      assert.equal(p.read('src/a.js') === NODE['src/a.js'], Boolean(changed));
      if (!changed) return;
      assert.match(p.git('diff', '--name-only', 'HEAD', branch).trim(), changed);
      await p.json(0, 'report', '--strict');
    });

  it('names an agent that is installed, without starting it, or says what to install', async () => {
    for (const [program, agent, remark] of [
      ['opencode', 'opencode', /Its agent is opencode/],
      ['codex', 'codex', /No agent was found.*codex-acp/s],
      ['other', 'claude', /No agent was found.*claude-agent-acp/s],
    ]) {
      const scratch = folder({ [`bin/${program}`]: '#!/bin/sh\n: > started\n' }).executable(`bin/${program}`);
      const { stdout } = await startPawl(scratch, ['init', '--template', 'feature'], {
        PATH: scratch.path('bin'),
      }).done;
      assert.match(stdout, remark);
      assert.deepEqual(
        [parse(scratch.read('pipeline.yaml')).agents.coder.use, scratch.has('started')],
        [agent, false],
      );
    }
  });

  it('refuses a template that there is not', async () => {
    const scratch = folder();
    const { code, stderr } = await startPawl(scratch, ['init', '--template', 'constructor']).done;
    assert.deepEqual([code, scratch.has('pipeline.yaml')], [2, false]);
    assert.match(stderr, /"feature", "bugfix" or "modules"/);
  });

  (hasTerminal ? it : it.skip)('is a choice on a terminal, where backing out writes nothing', async () => {
    const scratch = folder();
    for (const [keys, code] of [
      [KEYS.ctrlC, 2],
      [KEYS.down + KEYS.down + KEYS.enter, 0],
    ]) {
      const session = onTerminal(scratch, ['init']);
      await session.shows(/many modules/);
      session.type(keys);
      assert.deepEqual([await session.exit, scratch.has('pipeline.yaml')], [code, code === 0]);
    }
    assert.equal(parse(scratch.read('pipeline.yaml')).name, 'bugfix');
  });
});
