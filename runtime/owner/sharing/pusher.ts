// Pushes a run as it stands on disk, each time as a compare-and-swap on the push before.

import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { groupBy } from '../../../compiler/group-by';
import { type PawlError, problem } from '../../errors';
import { briefNames } from '../../git/coverage/newly-ignored';
import { existingObjects } from '../../git/plumbing/packs';
import { runGit } from '../../git/plumbing/run-git';
import { makeCommit } from '../../git/remote/make-commit';
import type { Patience } from '../../git/remote/network-git';
import type { Remote } from '../../git/remote/remote';
import { Fold } from '../../reading/fold';
import type { Manifest } from '../../store/bundle/format';
import { manifestOf } from '../../store/bundle/manifest';
import { journalFile, storeOfRun } from '../../store/layout';
import { type Portable, portableCheckpoints, withStandIns } from '../../store/portable-checkpoints';
import { idsIn, idsNamedBy } from '../../store/referenced-objects';
import { PUSH_FORMAT, type Push, runRef, storeIdentity } from '../../store/shared/format';
import type { Finding, SeenFile } from '../../store/shared/held-back';
import { readRemoteNote, writeRemoteNote } from '../../store/shared/note';
import { holdsAllOf, type PushedRun, readJsonLines, readPush } from '../../store/shared/reader';
import { type Contents, noContents, runContent } from '../../store/shared/writer';
import type { SecretFiles } from './secret-files';

interface Packed {
  commit: string;
  push: Push;
  contents: Contents;
}

export class Pusher {
  private fold: Fold | undefined;
  private manifest: Manifest | undefined;
  private readonly standIns = new Map<string, string>();
  /** The commit that the remote is taken to have, and what is in it if this process made it. */
  private head: string | null;
  private pushed: Packed | undefined;
  /** The commits that may have arrived without an answer. */
  private readonly sent = new Set<string>();
  /** The files that have been said to be held back. */
  private readonly named = new Set<string>();
  private unanswered: Packed | undefined;

  constructor(
    private readonly remote: Remote,
    private readonly dir: string,
    private readonly warn: (message: string) => void,
    /** Left out for a view, all of whose files came from the remote. */
    private readonly secretFiles?: SecretFiles,
  ) {
    this.head = readRemoteNote(dir)?.push?.commit ?? null;
  }

  /** Throws `swap-lost` if the remote has moved on without this store. */
  async push(running: boolean, patience: Patience): Promise<void> {
    const ref = runRef(basename(this.dir));
    for (;;) {
      const packed = await this.pack(running, patience);
      const { commit, push } = packed;
      this.sent.add(commit);
      this.unanswered = packed;
      const outcome = await this.remote.push(ref, commit, this.head, patience);
      this.unanswered = undefined;
      if (outcome === 'pushed') {
        [this.head, this.pushed] = [commit, packed];
        const noted = { commit, machine: push.machine, time: push.time };
        return writeRemoteNote(this.dir, { ...readRemoteNote(this.dir), push: noted, problem: null });
      }
      const now = (await this.remote.fetch([ref], [this.head ?? commit], patience)).get(ref);
      const found = now === undefined ? undefined : await readPush(this.remote, basename(this.dir), now);
      if (!found || !this.isOwn(found)) throw this.lost(found);
      this.head = found.commit;
    }
  }

  /** An earlier owner may have been killed between a push and its note. */
  private isOwn(found: PushedRun): boolean {
    if (this.sent.has(found.commit)) return true;
    return !this.pushed && found.store === storeIdentity(storeOfRun(this.dir)) && holdsAllOf(this.dir, found);
  }

  private lost(found: PushedRun | undefined): PawlError {
    const { name: remote } = this.remote;
    const cause = found
      ? `${found.machine} pushed a run of that id to ${remote} at ${new Date(found.time).toISOString()}`
      : `it has been removed from ${remote}`;
    return problem('swap-lost', { run: basename(this.dir), remote, cause });
  }

  private async pack(running: boolean, patience: Patience): Promise<Packed> {
    const { dir, remote, unanswered } = this;
    this.fold ??= new Fold(dir);
    this.fold.catchUp();
    const { state, reader, leftOut } = this.fold;
    const { offset, sum } = reader.cursor;
    if (unanswered?.push.journal.sum === sum && unanswered.push.running === running) return unanswered;

    const from = { machine: hostname(), store: storeIdentity(storeOfRun(dir)), time: Date.now() };
    const { seed, mark } = state;
    const push: Push = { format: PUSH_FORMAT, ...from, running, seed, mark, journal: { offset, sum } };
    const portable = state.coverage
      ? await portableCheckpoints(
          remote.objects,
          { state, leftOut },
          idsInRecords(dir, offset),
          this.standIns,
        )
      : { objects: remote.objects, trees: [], latest: null, leftOut };
    const { checkpoints, artifacts } = await this.withoutSecrets(portable, running, patience);
    const parent = await this.parentFor(checkpoints);
    this.manifest ??= await this.manifestOf(this.fold);
    const before = parent && this.pushed?.commit === parent ? this.pushed.contents : undefined;
    const onUnreadable = (path: string): void =>
      this.warn(`${join(dir, path)} may not be read, so the remote lacks it.`);
    const contents = noContents();
    const run = { dir, push, manifest: this.manifest, checkpoints, artifacts, onUnreadable };
    const content = runContent(run, before ?? noContents(), contents);
    return { commit: await makeCommit(remote.objects, parent, content, { afresh: !before }), push, contents };
  }

  private async withoutSecrets(
    portable: Portable,
    running: boolean,
    patience: Patience,
  ): Promise<{ checkpoints: Portable; artifacts?: Record<string, SeenFile> }> {
    const files = this.secretFiles;
    if (!files?.any) return { checkpoints: portable };
    const inTrees = (await files.inTrees(portable.trees, patience)).flat();
    const artifacts = await files.inArtifacts(patience);
    files.noteLookedAt(running);
    const held: (Finding & { path: string })[] = [
      ...inTrees,
      ...Object.entries(artifacts).flatMap(([path, { found }]) => (found ? { ...found, path } : [])),
    ];
    if (held.length === 0) return { checkpoints: portable, artifacts };

    const secretFiles: string[] = [];
    for (const group of groupBy(held, ({ secret, unsure }) => `${secret} ${unsure}`).values()) {
      const paths = [...new Set(group.map(({ path }) => files.nameOf(path)))];
      secretFiles.push(...paths);
      const news = paths.filter((path) => this.named.size < this.named.add(path).size);
      if (group[0] && news.length > 0) this.warn(heldBackWarning(this.remote.name, news, group[0]));
    }
    const standIns = new Map<string, string>();
    for (const tree of portable.trees) standIns.set(tree, await files.standIn(tree));
    const checkpoints = withStandIns(portable, (tree) => standIns.get(tree) ?? tree, { secretFiles });
    return { checkpoints, artifacts };
  }

  /** A view has no workspace of its own to describe. */
  private async manifestOf({ state, view }: Fold): Promise<Manifest> {
    const [kept] =
      (view && this.head && (await readJsonLines(this.remote, this.head, 'manifest.json'))) || [];
    return (kept as Manifest | undefined) ?? manifestOf(state);
  }

  /** The earlier pushes are let go of if they hold a file that has since come to be ignored. */
  private async parentFor(checkpoints: Portable | undefined): Promise<string | null> {
    const { git } = this.remote.objects;
    const [head] = this.head ? await existingObjects(git, 'commit', [this.head]) : [];
    const leftOut = checkpoints?.leftOut;
    if (!head || !leftOut) return head ?? null;
    const listing = await runGit(git, ['ls-tree', '--full-tree', head, 'trees/']);
    if (!idsIn(listing).some((tree) => tree in leftOut.trees)) return head;
    this.warn(
      `Some of these were pushed to ${this.remote.name} before they were ${leftOut.secretFiles ? 'left out' : 'ignored'}: ${briefNames([...leftOut.paths, ...(leftOut.secretFiles ?? [])]).join(', ')}. ` +
        'They are left out from now on, but the remote keeps what it got until it collects its garbage. Change any secret in them.',
    );
    return null;
  }
}

function heldBackWarning(remote: string, paths: string[], { secret, unsure }: Finding): string {
  const names = briefNames(paths).join(', ');
  return unsure
    ? `${remote} does not get ${names}, which may hold the value of the secret ${secret}. Resume here with ${secret} set, so that Pawl can look.`
    : `${remote} does not get ${names}, where the value of the secret ${secret} is. Another clone will lack that. Have work read $${secret} where it needs it, or write it to an ignored file.`;
}

/** Not those of records that a repair or a take-over has put aside. */
function idsInRecords(dir: string, journalBytes: number): string[] {
  const values = join(dir, 'values');
  const journal = readFileSync(journalFile(dir)).subarray(0, journalBytes);
  return [...idsIn(journal), ...(existsSync(values) ? idsNamedBy(values) : [])];
}
