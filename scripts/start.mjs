// Shows the README's example in a scratch repository, and says what to try next.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const cli = join(root, 'dist', 'cli.js');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-example-')));
const copy = join(scratch, 'leap-year');

// Inside a git hook or a stage of another run, these would point at some other repository or store.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT|PAWL)_/.test(name)));

function git(...args) {
  execFileSync('git', ['-c', 'user.name=Pawl', '-c', 'user.email=pawl@example.com', ...args], {
    cwd: copy,
    // The user's settings may sign commits or run hooks.
    env: { ...env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
    stdio: 'pipe',
  });
}

cpSync(join(root, 'examples', 'leap-year'), copy, { recursive: true });
try {
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message=Add the code and its test');
} catch (error) {
  console.error(error.code === 'ENOENT' ? 'The example needs git on the PATH.' : error.message);
  process.exit(1);
}

const quote = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Types a command for the user. The demonstration has gone wrong unless it ends with this exit code. */
function pawl(args, expected) {
  console.log(`\n$ pawl ${args.map(quote).join(' ')}`);
  const { status, signal } = spawnSync(process.execPath, [cli, ...args], {
    cwd: copy,
    env,
    stdio: 'inherit',
  });
  if (status === expected) return;
  console.error(
    `\nThat should have ended with exit code ${expected}, not ${status ?? signal}. Its files are in ${copy}.`,
  );
  process.exit(1);
}

console.log(`leap.js takes 1900 for a leap year, so test.js fails. An agent is asked to fix that.
A script stands in for the agent, so no model or key is needed. It begins by cheating.`);
pawl(['run', '--id', 'demo', '--no-prompt'], 3);

console.log(`
The stand-in made the test agree with the bug. Pawl ran the old test too, so the run has not passed.
The decision is yours, and this demonstration makes it for you.`);
pawl(['reject', '-m', 'The test was right.'], 0);

/** A line that gives the user's shell a `pawl` command, with nothing installed. */
function shortcut() {
  if (process.platform === 'win32') return `function pawl { node "${cli}" @args }`;
  const bin = join(scratch, 'bin');
  mkdirSync(bin);
  symlinkSync(cli, join(bin, 'pawl'));
  return `export PATH=${quote(bin)}${delimiter}"$PATH"`;
}

console.log(`
Pawl put the test back and told the stand-in what failed. Its second attempt mended the code.
The example is in ${copy}. To look around:

  cd ${quote(copy)}
  ${shortcut()}
  git diff
  pawl logs
  pawl report`);
