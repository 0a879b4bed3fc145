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
  it('writes a pipeline that runs, from any folder', async () => {
    const spec = '.kiro/specs/loans [new], (2)';
    const p = withSpec({ 'package.json': JSON.stringify({ scripts: { test: 'test -f slip' } }) }, spec);
    script(p, [
      [{ run: `echo done >> '${spec}/tasks.md'` }],
      [{ run: 'touch slip' }],
      verdicts({ done: true, 1.1: true }),
      verdicts({ 1.2: true }),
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
    assert.equal(p.git('diff', '--name-only', 'HEAD', run.branch).trim(), 'slip');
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
        verdicts({ done: kept, 1.1: true }),
      ]);
      await p.json(0, 'import', SPEC);
      await p.json(kept ? 0 : 1, 'run', FILE);
      await p.json(kept ? 0 : 1, 'report', '--strict');
    }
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
      `✓ Wrote ${FILE}, with 2 tasks (1 optional), 1 approval and 2 criteria (1 in the final gate).
  No test command was found, so only a judge checks the work. Add yours to the gates.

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
    ['a missing folder', ['nowhere'], TASKS, /There is no folder nowhere/],
    ['a file', [`${SPEC}/tasks.md`], TASKS, /is a file.* import \.kiro\/specs\/loans\n/s],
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
