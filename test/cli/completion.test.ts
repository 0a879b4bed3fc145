// Presses Tab in real shells, and reads back the words that the completed line gives to a program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { shellQuote } from '../../cli/views/next-commands';
import { onPath } from '../support/conda';
import { CLI, pawl, until } from '../support/pawl';
import { folder, type Scratch } from '../support/scratch';
import { hasTerminal } from './terminal';

const ODD = `a b:c=$(touch run)!'"*`;

const PIPELINE = `
stages:
  - id: build
    stages: [{ id: compile, run: 'true' }]
  - id: audit
    for-each: ${JSON.stringify([ODD])}
    run: 'true'
`;

const CASES = [
  ['resu\t', 'resume'],
  ['help rewi\t', 'help', 'rewind'],
  ['resume --acc\t', 'resume', '--accept-changes'],
  ['report --format h\t', 'report', '--format', 'html'],
  ['validate --format=s\t', 'validate', '--format=sarif'],
  ['import --agent gem\t', 'import', '--agent', 'gemini'],
  ['docs dura\t', 'docs', 'durability'],
  ['run -i a=b my\t', 'run', '-i', 'a=b', 'my notes.txt'],
  ['report --output=my\t', 'report', '--output=my notes.txt'],
  ['status nig\t', 'status', 'nightly'],
  ['status my\t', 'status', 'my'],
  ['-C oth\t status \t', '-C', 'other', 'status', 'elsewhere'],
  ['-C missing status nig\t', '-C', 'missing', 'status', 'nig'],
  ['run --until build/\t', 'run', '--until', 'build/compile'],
  ['check au\t', 'check', 'audit'],
  ['check --all my\t', 'check', '--all', 'my notes.txt'],
  ['logs nightly --stage audit\\[\t', 'logs', 'nightly', '--stage', `audit[${ODD}]`],
  ["logs --stage 'audit[a b:\t", 'logs', '--stage', `audit[${ODD}]`],
  ['logs --stage "audit[\t', 'logs', '--stage', `audit[${ODD}]`],
];

const SHELLS = {
  bash: ['bash --norc --noprofile', 'eval "$(pawl completion bash)"'],
  zsh: ['zsh -f', 'autoload compinit; compinit -uD; eval "$(pawl completion zsh)"'],
  'zsh, from a file on its fpath': [
    'zsh -f',
    'pawl completion zsh >~/_pawl; fpath=(~ $fpath); autoload compinit; compinit -uD',
    CASES.slice(0, 1),
  ],
};

describe('pawl completion', () => {
  let project: Scratch;
  before(async () => {
    project = folder({ 'pipeline.yaml': PIPELINE, 'my notes.txt': '', 'other/pipeline.yaml': PIPELINE });
    assert.equal((await pawl(project, '-C', 'other', 'run', '--id', 'elsewhere')).code, 0);
    assert.equal((await pawl(project, 'run', '--id', 'nightly')).code, 0);
  });

  for (const [name, [command, setup, cases = CASES]] of Object.entries(SHELLS)) {
    it(`completes in ${name}`, async function () {
      if (!hasTerminal || !onPath(command.split(' ')[0])) this.skip();
      const home = folder({
        'bin/pawl': `#!/bin/sh
[ "$1" != completion ] || exec ${shellQuote(process.execPath)} ${shellQuote(CLI)} "$@"
(IFS='|'; printf '%s\\n' "$*") >>~/lines`,
        lines: '',
      }).executable('bin/pawl');
      const shell = spawn('script', ['--quiet', '--command', command, '/dev/null'], {
        cwd: project.dir,
        env: { HOME: home.dir, PATH: home.path('bin') + delimiter + process.env.PATH, TERM: 'xterm' },
      });
      let screen = '';
      shell.stdout.on('data', (text) => {
        screen += text;
      });
      const lines = () => home.read('lines').split('\n').slice(0, -1);
      try {
        shell.stdin.write(`${setup}\n${cases.map(([typed]) => `pawl ${typed}\n`).join('')}`);
        await until(() => lines().length === cases.length).catch(() => assert.fail(screen));
      } finally {
        shell.stdin.end('exit\n');
      }
      assert.deepEqual(
        // Only bash leaves the slash after a folder.
        lines().map((line) => line.replace('other/', 'other')),
        cases.map(([, ...words]) => words.join('|')),
      );
      assert.ok(!project.has('run'));
    });
  }
});
