// Scratch folders and repositories that are removed when the tests end.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// Mocha's workers inherit the folder, since they are killed too soon to remove one of their own.
if (!process.env.PAWL_TEST_SCRATCH) {
  const made = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-test-')));
  process.on('exit', () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
  process.env.PAWL_TEST_SCRATCH = made;
}
const base = process.env.PAWL_TEST_SCRATCH;

// Neither the developer's git settings nor a Pawl run around the tests may reach them.
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|TEMPORAL_|PAWL_(?!TEST_|TREE_)|NO_COLOR$|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$)/.test(name))
    delete process.env[name];
}
const home = mkdtempSync(join(base, 'home-'));
writeFileSync(
  join(home, 'gitconfig'),
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
);
process.env.GIT_CONFIG_GLOBAL = join(home, 'gitconfig');
process.env.GIT_CONFIG_NOSYSTEM = '1';
process.env.XDG_STATE_HOME = join(home, 'state');

export class Scratch {
  constructor(readonly dir) {}

  path(...parts) {
    return join(this.dir, ...parts);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  executable(...names) {
    for (const name of names) chmodSync(this.path(name), 0o755);
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return existsSync(this.path(name));
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.dir, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  commit(message = 'Commit') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this;
  }
}

/** A folder outside any repository. */
export function folder(files = {}) {
  return new Scratch(mkdtempSync(join(base, 'dir-'))).write(files);
}

/** A repository with the files in its first commit. */
export function repository(files = {}) {
  const scratch = folder(files);
  scratch.git('init', '-q');
  return scratch.commit('First');
}
