// A git remote, as the store's own repository sees it. That repository has no refs, so the caller names the commits,
// and holds the lock that keeps `gc` from freeing them.

import { copyFileSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PawlError, problem } from '../../errors';
import { removeFolder } from '../../system/remove-folder';
import { sleep } from '../../system/timers';
import type { ObjectStore } from '../plumbing/object-store';
import { existingObjects, TOLERATED_FAULTS } from '../plumbing/packs';
import { runGit } from '../plumbing/run-git';
import { type Address, ALIAS, resolveAddress, type Setting } from './address';
import { type Answer, failureOf, networkGit, type Patience } from './network-git';

/** Commits, by the full names of their refs. */
export type Refs = Map<string, string>;

const FETCHING: Setting[] = [
  ['fetch.fsckObjects', 'true'],
  ...TOLERATED_FAULTS.map((fault): Setting => [`fetch.fsck.${fault}`, 'ignore']),
  ...['hasDot', 'hasDotdot', 'hasDotgit', 'fullPathname'].map(
    (fault): Setting => [`fetch.fsck.${fault}`, 'error'],
  ),
  // Only a pack that is kept whole reports its progress, and counts for nothing until all of it is checked.
  ['fetch.unpackLimit', '1'],
  ['fetch.writeCommitGraph', 'false'],
  ['fetch.bundleURI', ''],
];

const PUSHING: Setting[] = [
  // The sparse walk looks for an object only at the same path, and would send a tree again under each new name.
  ['pack.useSparse', 'false'],
  ['push.negotiate', 'false'],
  ['push.pushOption', ''],
];

const PUSH = [
  'push',
  '--porcelain',
  '--progress',
  '--no-verify',
  '--no-follow-tags',
  '--no-signed',
  '--recurse-submodules=no',
];
const FETCH = ['fetch', '--progress', '--no-tags', '--no-prune', '--no-recurse-submodules'];
const LOCKED_TRIES = 5;

/** Whether a call failed for the remote's sake, and not for this machine's. */
export function isRemoteFailure(error: unknown): error is PawlError {
  return error instanceof PawlError && error.code.startsWith('remote-');
}

/** Whether the remote gave no answer, which may pass with no help. */
export function isOutOfReach(error: unknown): error is PawlError {
  return isRemoteFailure(error) && error.kind === 'store';
}

/** Each call fails with `remote-unreachable`, `remote-hangs`, `remote-needs-password`, `remote-refused` or `remote-damaged`. */
export class Remote {
  private constructor(
    private readonly address: Address,
    readonly objects: ObjectStore,
  ) {}

  /** `given` is a name in the repository that holds `folder`, a URL or a path. Nothing is sent yet. */
  static async open(given: string, folder: string, objects: ObjectStore): Promise<Remote> {
    if (!objects.canShare)
      throw problem('invalid-argument', { flaw: 'A remote needs git 2.31 or later. Upgrade git.' });
    return new Remote(await resolveAddress(given, folder, objects.gitDir), objects);
  }

  /** It holds no password. */
  get name(): string {
    return this.address.name;
  }

  /** The refs whose names start with `prefix`. */
  async list(prefix: string, patience: Patience = {}): Promise<Refs> {
    const answer = await this.git(
      this.objects.gitDir,
      [],
      ['ls-remote', '--refs', ALIAS, `${prefix}*`],
      patience,
    );
    if (!answer.ok) throw failureOf(this.address, answer);
    return parseRefs(answer.stdout, prefix);
  }

  /**
   * Brings in refs with all their objects, each checked as a bundle's are. A pattern is a full name, or ends in `/*`.
   * If a full name is not there, nothing is fetched. What the commits in `have` hold does not travel again.
   */
  fetch(patterns: string[], have: string[] = [], patience: Patience = {}): Promise<Refs> {
    return this.withOwnRefs(async (gitDir) => {
      const present = await existingObjects(this.objects.git, 'commit', [...new Set(have)]);
      for (const commit of present) writeFileSync(join(gitDir, 'refs', commit), `${commit}\n`);
      const refspecs = patterns.map((pattern) => `+${pattern}:${pattern}`);
      const answer = await this.git(gitDir, FETCHING, [...FETCH, ALIAS, ...refspecs], patience);
      if (!answer.ok && /couldn't find remote ref/i.test(answer.stderr)) return new Map();
      if (!answer.ok) throw failureOf(this.address, answer);
      await this.objects.sync();
      const git = { ...this.objects.git, env: { ...this.objects.git.env, ...this.variables(gitDir) } };
      // Here a `*` would not match a slash, as it does in a fetch.
      const names = patterns.map((pattern) => pattern.replace(/\*$/, ''));
      const listing = await runGit(git, ['for-each-ref', '--format=%(objectname)%09%(refname)', ...names]);
      return parseRefs(listing.toString(), 'refs/');
    });
  }

  /**
   * Moves `ref` to `commit` if it is still at `expected`, where null means that it does not exist. Only objects that
   * `expected` lacks travel. After a failure the push may yet have arrived, and making the same one again settles that.
   */
  async push(
    ref: string,
    commit: string,
    expected: string | null,
    patience: Patience = {},
  ): Promise<'pushed' | 'lost'> {
    for (let tries = 1; ; tries++) {
      const answer = await this.sendPack(ref, commit, expected, patience);
      if (answer.ok) return 'pushed';
      if (answer.stdout.includes('[rejected] (stale info)')) return 'lost';
      const failure = failureOf(this.address, answer);
      if (!/Writing objects|Total \d/.test(answer.stderr) && !answer.stdout.includes('[remote '))
        throw failure;
      // The pack went out. Its answer may have been lost, or another push may have come in between.
      const refs = await this.list(ref, patience).catch((error) =>
        Promise.reject(isRemoteFailure(error) ? failure : error),
      );
      const now = refs.get(ref) ?? null;
      if (now !== expected) return now === commit ? 'pushed' : 'lost';
      // Another push holds the ref's lock, and has yet to move it.
      if (tries === LOCKED_TRIES || !/cannot lock|failed to (lock|update ref)/.test(failure.message))
        throw failure;
      await sleep(100 * tries, patience.signal);
    }
  }

  /** Deletes the refs, all or none, if each is still at its commit. */
  async remove(refs: Refs, patience: Patience = {}): Promise<'removed' | 'lost'> {
    if (refs.size === 0) return 'removed';
    const leases = [...refs].map(([ref, commit]) => `--force-with-lease=${ref}:${commit}`);
    const args = [...PUSH, '--atomic', ...leases, ALIAS, ...[...refs.keys()].map((ref) => `:${ref}`)];
    const answer = await this.git(this.objects.gitDir, PUSHING, args, patience);
    if (answer.ok) return 'removed';
    if (answer.stdout.includes('[rejected] (stale info)')) return 'lost';
    throw failureOf(this.address, answer);
  }

  private sendPack(
    ref: string,
    commit: string,
    expected: string | null,
    patience: Patience,
  ): Promise<Answer> {
    const args = [...PUSH, `--force-with-lease=${ref}:${expected ?? ''}`, ALIAS, `${commit}:${ref}`];
    if (expected) return this.git(this.objects.gitDir, PUSHING, args, patience);
    // From a shallow repository, git leaves out the files of every commit that the remote offers and that it can
    // read, related or not. So a first push borrows the person's objects, and none of their history travels.
    return this.withOwnRefs((gitDir) => {
      const common = this.address.repository?.commonDir;
      if (common && existsSync(join(common, 'shallow')))
        copyFileSync(join(common, 'shallow'), join(gitDir, 'shallow'));
      else writeFileSync(join(gitDir, 'shallow'), '');
      const borrowed = common && {
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(common, 'objects')),
      };
      return this.git(gitDir, PUSHING, args, patience, { ...borrowed });
    });
  }

  /** A repository with the store's objects and refs of its own, so that no two calls meet, and a kill leaves no lock. */
  private async withOwnRefs<T>(use: (gitDir: string) => Promise<T>): Promise<T> {
    const gitDir = mkdtempSync(`${this.objects.gitDir}-`);
    try {
      mkdirSync(join(gitDir, 'refs'));
      writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/none\n');
      writeFileSync(join(gitDir, 'config'), '[core]\nbare = true\n');
      return await use(gitDir);
    } finally {
      removeFolder(gitDir);
    }
  }

  private variables(gitDir: string): Record<string, string> {
    return { GIT_DIR: gitDir, GIT_OBJECT_DIRECTORY: join(this.objects.gitDir, 'objects') };
  }

  private git(
    gitDir: string,
    more: Setting[],
    args: string[],
    patience: Patience,
    variables = {},
  ): Promise<Answer> {
    const durable = Object.entries(this.objects.git.settings ?? {}).filter(([name]) =>
      name.includes('fsync'),
    );
    const settings = [...this.address.settings, ...durable, ...more];
    return networkGit(
      { ...this.address, settings },
      { ...this.variables(gitDir), ...variables },
      args,
      patience,
    );
  }
}

function parseRefs(listing: string, prefix: string): Refs {
  const found = [...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)];
  return new Map(
    found.flatMap(([, commit = '', ref = '']) => (ref.startsWith(prefix) ? [[ref, commit]] : [])),
  );
}
