// A Podman of the tests' own: its storage, its settings, and images made from this machine's programs.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { until } from '../support/pawl';
import { Project } from '../support/project';
import { folder, repository } from '../support/scratch';

// The limits and runc are for restricted virtual machines, which refuse Podman's defaults.
const settings = (home) => `
[containers]
netns = "none"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
pull_policy = "never"
tmp_dir = "${home}/tmp"
[network]
network_config_dir = "${home}/networks"
`;

// `hold NAME` waits, the first time only, until it is ended. It leaves its mark outside the checkpointed files.
const HOLD =
  '#!/bin/sh\n[ -e "$PAWL_RUN_DIR/$1.held" ] || { : > "$PAWL_RUN_DIR/$1.held"; exec sleep 300; }\n';

const output = (program, args, options = {}) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options }).trim();

function locate(program) {
  try {
    return output('sh', ['-c', 'command -v "$0"', program]);
  } catch {
    throw new Error(`These tests need ${program}. docs/contributing.md says what to install.`);
  }
}

/** Copies a program, and the libraries that it loads. */
function install(root, program, name) {
  const loaded = output('sh', ['-c', 'ldd "$0" || true', program]).match(/\/\S+(?= \(0x)/g) ?? [];
  for (const [from, to] of [[program, `bin/${name}`], ...loaded.map((library) => [library, library])]) {
    mkdirSync(dirname(root.path(to)), { recursive: true });
    copyFileSync(from, root.path(to));
  }
}

export class Podman {
  readonly home = folder();
  readonly env = {
    PAWL_CONTAINER_ENGINE: 'podman',
    CONTAINERS_CONF: this.home.path('containers.conf'),
    CONTAINERS_STORAGE_CONF: this.home.path('storage.conf'),
    // With no registry to search, a short name is never pulled.
    CONTAINERS_REGISTRIES_CONF: this.home.path('registries.conf'),
    CONTAINER_HOST: undefined,
    CONTAINER_CONNECTION: undefined,
    HOME: this.home.dir,
    XDG_CONFIG_HOME: undefined,
    XDG_DATA_HOME: undefined,
    XDG_RUNTIME_DIR: this.home.dir,
  };

  /** `user` holds the `uid` and `gid` to run it as. */
  constructor(readonly user = {}) {
    locate('podman');
    const { dir } = this.home;
    this.home.write({
      'containers.conf': settings(dir),
      'registries.conf': '',
      'storage.conf': `[storage]\ndriver = "vfs"\nrunroot = "${dir}/run"\ngraphroot = "${dir}/images"\nrootless_storage_path = "${dir}/images"\n`,
    });
    this.give(this.home);
  }

  give(scratch) {
    if (this.user.uid) output('chown', ['-R', `${this.user.uid}:${this.user.gid}`, scratch.dir]);
  }

  run(...args) {
    return output('podman', args, { cwd: '/', env: { ...process.env, ...this.env }, ...this.user });
  }

  /** Makes an image of BusyBox and the named programs. Its ENTRYPOINT would fail whatever ran through it. */
  import(name, programs = []) {
    const root = folder({ 'bin/hold': HOLD, 'tmp/.keep': '', 'etc/image': name }).executable('.', 'bin/hold');
    install(root, locate('busybox'), 'busybox');
    for (const applet of output('busybox', ['--list']).split('\n')) {
      if (applet !== 'busybox') symlinkSync('busybox', root.path('bin', applet));
    }
    for (const program of programs)
      install(root, program === 'node' ? process.execPath : locate(program), program);
    const archive = this.home.path('image.tar');
    output('tar', ['-cf', archive, '--owner=0', '--group=0', '-C', root.dir, '.']);
    this.run(
      'import',
      '--change',
      'ENTRYPOINT ["/bin/false"]',
      '--change',
      'ENV FROM_IMAGE=yes',
      archive,
      name,
    );
  }

  /** The names of its containers, running or not. */
  get containers() {
    return this.run('ps', '--all', '--external', '--format', '{{.Names}}').split('\n').filter(Boolean);
  }

  clear() {
    this.run('rm', '--all', '--force', '--time', '0');
  }

  /** Without root, this also ends the process that keeps Podman's namespace. */
  close() {
    this.run('rmi', '--all', '--force');
    this.run('system', 'migrate');
  }

  project(pipeline, files = {}, scratch = repository({ 'pipeline.yaml': pipeline, ...files })) {
    const made = new Project(scratch.dir);
    Object.assign(made.env, this.env);
    return made;
  }
}

/** Starts the run `one`, and waits until a stage is at `hold here`. */
export async function startAndHold(project) {
  const started = project.start('run', '--id', 'one');
  await until(() => project.has('.git/pawl/runs/one/here.held') || started.child.exitCode !== null);
  if (started.child.exitCode !== null) throw new Error((await started.done).all);
  return started;
}

let shared: Podman | undefined;

/** The one that the suites share, with the image `plain`. */
export function sharedPodman() {
  if (!shared) {
    shared = new Podman();
    process.prependListener('exit', () => shared.close());
    shared.import('plain');
  }
  return shared;
}
