// Runs the example in a scratch repository, and says what to try next.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const cli = join(root, 'dist', 'cli.js');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-example-')));
const copy = join(scratch, 'slug');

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

cpSync(join(root, 'examples', 'slug'), copy, { recursive: true });
try {
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message=Add the spec and its tests');
} catch (error) {
  console.error(error.code === 'ENOENT' ? 'The example needs git on the PATH.' : error.message);
  process.exit(1);
}

// The run's own hints name the copy with -C, so they work from where npm was typed.
const { status } = spawnSync(process.execPath, [cli, '-C', copy, 'run'], {
  cwd: process.env.INIT_CWD ?? root,
  env,
  stdio: 'inherit',
});

const quote = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A line that gives the user's shell a `pawl` command, with nothing installed. */
function shortcut() {
  if (process.platform === 'win32') return `function pawl { node "${cli}" @args }`;
  const bin = join(scratch, 'bin');
  mkdirSync(bin);
  symlinkSync(cli, join(bin, 'pawl'));
  return `export PATH=${quote(bin)}${delimiter}"$PATH"`;
}

console.log(`
The example is in ${copy}, and its README.md says how it works. To look around:

  cd ${quote(copy)}
  ${shortcut()}
  pawl status
  pawl logs --stage implementation
  pawl run release.pipeline.yaml`);
process.exitCode = status ?? 1;
