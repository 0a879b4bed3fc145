import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { parse } from 'yaml';
import { fakeAgent, prompts } from '../support/agent';
import { Project, statuses } from '../support/project';
import { folder, repository } from '../support/scratch';

const REQUIREMENTS = `### Requirement 1

#### Acceptance Criteria

1. WHEN a book is lent THEN the desk SHALL print a slip
2. THE desk SHALL keep a ledger
`;
const TASKS = `- [x] 1. Open the desk
- [ ] 2. Print slips
  - Write \${{ name }} on each
  - _Requirements: 1.1, 9.9_
- [ ]* 2.1 Test slips
- [ ] 3. Checkpoint - Lend a book
`;
const SPEC = '.kiro/specs/loans';
const FILE = 'loans.pipeline.yaml';

function withSpec(files = {}, spec = SPEC, make = repository) {
  return new Project(
    make({ [`${spec}/requirements.md`]: REQUIREMENTS, [`${spec}/tasks.md`]: TASKS, ...files }).dir,
  );
}

/** Puts the scripted agent where the preset looks for its program. */
function script(p, turns) {
  const command = fakeAgent('coder').map((word) => `'${word}'`);
  p.out
    .write({
      'bin/claude-agent-acp': `#!/bin/sh\nexec ${command.join(' ')}\n`,
      'coder.json': JSON.stringify({ turns }),
    })
    .executable('bin/claude-agent-acp');
}

const verdicts = (passes) => [
  {
    say: JSON.stringify({
      verdicts: Object.entries(passes).map(([id, pass]) => ({ id, pass, reason: 'Seen.' })),
    }),
  },
];

describe('pawl import', () => {
  it('says that it is the pipeline that would be too large, where the spec is not', async () => {
    const tasks = Array.from(
      { length: 2000 },
      (_, n) => `- [ ] ${n + 1}. Print\n  - ${'slip '.repeat(380)}\n`,
    );
    const p = withSpec({ [`${SPEC}/tasks.md`]: tasks.join('') });
    const { error } = await p.json(2, 'import', SPEC);
    assert.match(error.message, /The pipeline would be too large\. Split the spec\.$/);
  });

  it('writes a pipeline that runs, from any folder', async () => {
    const spec = '.kiro/specs/loans [new], (2)';
    const p = withSpec({ 'package.json': JSON.stringify({ scripts: { test: 'test -f slip' } }) }, spec);
    script(p, [
      [{ run: `echo done >> '${spec}/tasks.md'` }],
      [{ run: 'touch slip' }],
      verdicts({ done: true, 1.1: true }),
      verdicts({ 1.1: true, 1.2: true }),
      verdicts({ done: true }),
    ]);
    await p.json(0, 'import', spec, '-o', 'ci/deep/loans.yaml');
    const waiting = await p.json(3, 'run', 'ci/deep/loans.yaml');
    assert.match(waiting.waiting[0].message, /Lend a book/);
    const run = await p.json(0, 'approve');
    assert.deepEqual(statuses(run), {
      'task-2': 'passed',
      'task-2-1': 'skipped',
      'checkpoint-3': 'passed',
      final: 'passed',
    });
    assert.deepEqual([run.stages[0].attempts, p.has('slip'), p.read(`${spec}/tasks.md`)], [2, false, TASKS]);
    assert.equal(p.git('diff', '--name-only', 'HEAD', run.branch).trim(), `${spec}/tasks.md\nslip`);
    const [work, , judging, final] = prompts(p).map(({ text }) => text);
    assert.match(work, /Write \$\{\{ name \}\} on each/);
    assert.match(judging, /1\.1: WHEN a book is lent/);
    assert.match(final, /1\.2: THE desk SHALL keep a ledger/);
  });

  it('judges earlier tasks again on the final files, so that an honest run meets --strict', async () => {
    const tasks =
      '- [ ] 1. Print slips\n  - _Requirements: 1.1_\n- [ ] 2. Keep a ledger\n  - _Requirements: 1.2_\n';
    for (const kept of [true, false]) {
      const p = withSpec({ [`${SPEC}/tasks.md`]: tasks });
      script(p, [
        [{ run: 'touch slip' }],
        verdicts({ done: true, 1.1: true }),
        [{ run: 'touch ledger' }],
        verdicts({ done: true, 1.2: true }),
        verdicts({ 1.1: true, 1.2: true }),
        verdicts({ done: kept }),
      ]);
      await p.json(0, 'import', SPEC);
      await p.json(kept ? 0 : 1, 'run', FILE);
      await p.json(kept ? 0 : 1, 'report', '--strict');
    }
  });

  it('takes an OpenSpec change through an honest night, to ticked boxes and --strict', async () => {
    const change = 'openspec/changes/add-slips';
    const tasks =
      '## 1. Desk\n- [ ] 1.1 Print slips\n- [ ] 1.2 Date them\n## 2. Review\n- [ ] 2.1 Checkpoint\n## 3. Ledger\n- [ ] 3.1 Keep one\n';
    const p = new Project(
      repository({
        Makefile: 'test:\n\ttest -f slip\n',
        [`${change}/proposal.md`]: '## Why\nReaders forget.\n',
        [`${change}/tasks.md`]: tasks,
        [`${change}/specs/desk/spec.md`]:
          '## ADDED Requirements\n### Requirement: Slips\nThe desk SHALL print slips properly when asked.\n#### Scenario: Loan\n- **WHEN** a book is lent\n- **THEN** a slip has its date\n',
      }).dir,
    );
    const done = verdicts({ 'done-1': true, 'done-2': true });
    p.out.write({ ticked: tasks.replace('[ ]', '[x]') });
    script(p, [
      [{ run: `touch slip; cp "$OUT/ticked" ${change}/tasks.md` }],
      done,
      [{ run: 'touch ledger' }],
      verdicts({ done: true }),
      verdicts({ 'desk.slips.requirement': true, 'desk.slips.loan': true }),
      done,
    ]);
    await p.json(0, 'import', change);
    await p.json(0, 'validate', '--strict', 'add-slips.pipeline.yaml');
    await p.json(3, 'run', 'add-slips.pipeline.yaml');
    const run = await p.json(0, 'approve');
    await p.json(0, 'report', '--strict');
    assert.deepEqual(
      run.stages.map(({ attempts }) => attempts),
      [1, 1, 1, 1],
    );
    assert.equal(p.git('show', `${run.branch}:${change}/tasks.md`), tasks.replaceAll('[ ]', '[x]').trimEnd());
    assert.match(prompts(p)[0].text, /First read specs and proposal\.md/);
    assert.match(prompts(p)[4].text, /a slip has its date/);
  });

  it('passes no story of a prd.json for an agent that only says so, and sets "passes" for one that works', async () => {
    const story = (id, priority) => ({
      id,
      title: 'Lend',
      acceptanceCriteria: ['A slip prints'],
      priority,
      passes: false,
    });
    const prd = JSON.stringify({ userStories: [story('US-001', 2), story('US-002', 1)] }, null, 2);
    const p = new Project(repository({ 'prd.json': prd }).dir);
    p.out.write({ ticked: prd.replaceAll('false', 'true') });
    const claim = [{ run: 'cp "$OUT/ticked" prd.json' }];
    const judged = (pass) => verdicts({ done: pass, 'US-002.1': pass });
    script(p, [claim, judged(false), claim, claim, [{ run: 'touch slip' }], judged(true)]);
    await p.json(0, 'import', 'prd.json');
    const failed = await p.json(1, 'run', 'prd.pipeline.yaml', '--no-worktree');
    assert.deepEqual([statuses(failed)['US-002'], p.read('prd.json')], ['failed', prd]);

    await p.pawl('resume', '--until', 'US-002');
    assert.deepEqual(
      JSON.parse(p.read('prd.json')).userStories.map(({ passes }) => passes),
      [false, true],
    );
    await p.json(0, 'rewind', '--before', 'US-002');
    assert.equal(p.read('prd.json'), prd);
  });

  it('takes a BMAD story, and any checklist', async () => {
    const p = withSpec({
      'story.md':
        '# Story 1.2: Lend\n## Acceptance Criteria\n1. A slip prints\n2. It has a date\n## Tasks / Subtasks\n- [ ] Task 1: Print (AC: #1)\n  - [ ] Subtask 1.1: Lay out\n- [ ] Date it (AC: 2)\n## Dev Notes\n- [ ] Ask\n',
      'todo.md': '- [ ] Sweep\n  - [ ] Stairs\n- [ ] 2. Dust\n- [x] Lock up\n',
    });
    const imported = async (name) => {
      const { omissions } = await p.json(0, 'import', `${name}.md`);
      const { stages } = parse(p.read(`${name}.pipeline.yaml`));
      const each = stages.map(({ gate, ticks }) => `${gate.at(-1).ref ?? ''}|${ticks?.[`${name}.md`] ?? ''}`);
      return [...each, ...omissions.map(({ kind, line }) => `${line} ${kind}`)];
    };
    assert.deepEqual(await imported('story'), [
      'US1.2.1|1,1.1',
      'US1.2.2|Date it (AC: 2)',
      'all|',
      '10 checkbox',
    ]);
    assert.deepEqual(await imported('todo'), ['|Sweep,Stairs', '|2', '4 ticked']);
  });

  it('asks for no worktree that would lack the spec', async () => {
    const p = withSpec({ '.gitignore': '.kiro\n' });
    await p.json(0, 'import', SPEC);
    const { worktree, checkpoint } = parse(p.read(FILE));
    assert.deepEqual([worktree, checkpoint], [undefined, { files: 'commit' }]);
    assert.match(p.read(FILE), /a worktree would lack \.kiro/);
  });

  it('says what it made, what it left and what to type', async () => {
    const { code, stdout } = await withSpec().pawl('import', SPEC, '--agent', 'codex');
    assert.equal(code, 0);
    assert.equal(
      stdout.replace(/^ {2}node .*cli\.js'? /gm, '  pawl '),
      `✓ Wrote ${FILE}, with 2 tasks (1 optional), 1 checkpoint and 2 criteria, in 3 stages.
  No test command was found, so only a judge checks the work. Add yours to the gates.
  The run does not wait at a checkpoint: it asks for your approval once, at the end.

Left out, as they are ticked (--all keeps them):
  tasks.md:1, task 1  Open the desk

Not placed, as the requirements have no such id:
  tasks.md:2, task 2  9.9

To see what it would do:
  pawl plan ${FILE}
To check that codex is ready:
  pawl doctor ${FILE}
To run it:
  pawl run ${FILE}
To run the optional tasks too:
  pawl run ${FILE} -i optional=true
`,
    );
  });

  it('finds the project above the spec, and protects nothing outside a repository', async () => {
    const p = withSpec({ 'app/.specify/memory': '', 'app/go.mod': '' }, 'app/specs/loans', folder);
    await p.json(0, 'import', 'app/specs/loans');
    const { root, defaults, stages } = parse(p.read(FILE));
    assert.deepEqual([root, defaults.protect, stages[0].gate[0].run], ['app', undefined, 'go test ./...']);
  });

  it('reads UTF-16 with CRLF as it does a clean file', async () => {
    const saved = Buffer.from(`\ufeff${TASKS.replaceAll('\n', '\r\n')}`, 'utf16le');
    const [clean, windows] = [withSpec(), withSpec({ [`${SPEC}/tasks.md`]: saved })];
    for (const p of [clean, windows]) await p.json(0, 'import', SPEC);
    assert.equal(windows.read(FILE), clean.read(FILE));
  });

  it('overwrites nothing, not even through a link', async () => {
    const p = withSpec({ [FILE]: 'mine' });
    symlinkSync('elsewhere', p.path('loans-2.pipeline.yaml'));
    const { code, stderr } = await p.pawl('import', SPEC, '--all');
    assert.deepEqual([code, p.read(FILE)], [2, 'mine']);
    assert.match(stderr, / import \.kiro\/specs\/loans --all -o loans-3\.pipeline\.yaml/);
    await p.json(2, 'import', SPEC, '-o', 'loans-2.pipeline.yaml');
    assert.ok(!p.has('elsewhere'));
  });

  for (const [cause, args, tasks, message] of [
    ['a missing folder', ['nowhere'], TASKS, /There is no folder or file nowhere/],
    ['a file with no tasks', [`${SPEC}/requirements.md`], TASKS, /requirements\.md has no tasks/],
    ['the folder of all specs', ['.kiro/specs'], TASKS, /no tasks\.md.* import \.kiro\/specs\/loans\n/s],
    ['an unknown agent', [SPEC, '--agent', 'clod'], TASKS, /no agent "clod".*"claude"/],
    ['a folder as the output', [SPEC, '-o', 'out'], TASKS, /-o names a YAML file/],
    ['no tasks', [SPEC], '```\n- [ ] 1. A', /has no tasks.*line 1 is never closed/],
    ['ticked tasks alone', [SPEC], '- [x] 1. A', /ticked as done.* import \S+ --all/s],
    ['a file that is not text', [SPEC], Buffer.from([45, 32, 0xe9]), /tasks\.md:1: This is not UTF-8/],
  ])
    it(`refuses ${cause}`, async () => {
      const p = withSpec({ [`${SPEC}/tasks.md`]: tasks }, SPEC, folder);
      const { code, stderr } = await p.pawl('import', ...args);
      assert.match(stderr, message);
      assert.deepEqual([code, readdirSync(p.dir)], [2, ['.kiro']]);
    });
});
