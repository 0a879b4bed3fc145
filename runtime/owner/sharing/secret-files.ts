// The files of a run that hold a secret's value, and so may not be sent. It reads only what nobody has looked at.

import { hash } from 'node:crypto';
import { closeSync, fstatSync, openSync } from 'node:fs';
import type { State } from '../../core/state';
import { withoutPaths } from '../../git/coverage/leave-out';
import { absolutePath } from '../../git/plumbing/file-lookup';
import { readContents } from '../../git/plumbing/read-blobs';
import { compare, EMPTY_TREE } from '../../git/plumbing/trees';
import type { Patience } from '../../git/remote/network-git';
import type { Remote } from '../../git/remote/remote';
import { secretsOf } from '../../runner/secrets/env-files';
import { secretNames } from '../../runner/secrets/secrets';
import { OVERLAP_BYTES } from '../../runner/temporal/folders';
import { runEntries } from '../../store/bundle/entries';
import { IN_ARTIFACTS } from '../../store/bundle/format';
import { resolveLocation } from '../../store/run-location';
import {
  type Finding,
  type HeldBack,
  type HeldFile,
  readHeldBack,
  type SeenFile,
  writeHeldBack,
} from '../../store/shared/held-back';
import { readPieces, stampOf } from '../../store/shared/writer';
import { errorCode } from '../../system/files';
import { TaskQueue } from '../../system/queue';
import { ValueFinder } from './value-finder';

export class SecretFiles {
  private readonly finder: ValueFinder;
  private readonly note: HeldBack;
  private readonly queue = new TaskQueue();
  private readonly standIns = new Map<string, string>();
  private readonly cleanObjects = new Set<string>();
  private readonly held: HeldFile[];
  /** Secrets that an earlier process had, and this one lacks. */
  private readonly lacking: string[];
  /** Stands for a look at what a killed owner left, where this process lacks one of its secrets. */
  private doubt: Finding | undefined;
  private latest = EMPTY_TREE;

  constructor(
    private readonly remote: Remote,
    private readonly state: State,
  ) {
    const { dir, plan, location } = state;
    const secrets = secretsOf(state);
    const here = secretNames(plan).filter((name) => !secrets.missing.includes(name));
    const note = readHeldBack(dir);
    this.finder = new ValueFinder(secrets, remote, resolveLocation(dir, location).workspace);
    this.lacking = note.secrets.filter((name) => !here.includes(name));
    const [secret] = this.lacking;
    this.doubt = note.running && secret ? { secret, unsure: true } : undefined;

    const isSettledHere = (found?: Finding): boolean => found?.unsure === true && !secret;
    const held = Object.values(note.trees).flat();
    const hasMore = here.some((name) => !note.secrets.includes(name));
    const artifacts = Object.entries(note.artifacts).filter(([, { found }]) =>
      found ? !isSettledHere(found) : !hasMore,
    );
    this.held = held.filter((file) => !isSettledHere(file));
    this.note = {
      secrets: [...new Set([...note.secrets, ...here])],
      running: note.running,
      names: note.names,
      trees: hasMore || held.some(isSettledHere) ? {} : note.trees,
      artifacts: Object.fromEntries(artifacts),
    };
  }

  get any(): boolean {
    return this.note.secrets.length > 0;
  }

  /** For messages and for the remote. A path may itself hold a value, which a process that lacks it cannot mask. */
  nameOf(path: string): string {
    const { names } = this.note;
    const masked = this.finder.secrets.mask(path);
    if (masked !== path) names[path] = masked;
    return Object.hasOwn(names, path) ? (names[path] ?? masked) : masked;
  }

  /** Call it before work starts, so that a later process knows which secrets that work had. */
  noteRunning(): void {
    if (this.any) writeHeldBack(this.state.dir, { ...this.note, running: true });
  }

  /** Call it once all of the run has been looked at, and before any of that is sent. */
  noteLookedAt(running: boolean): void {
    this.doubt = undefined;
    const { trees, artifacts } = this.note;
    for (const { path } of Object.values(trees).flat()) this.nameOf(path);
    for (const [path, { found }] of Object.entries(artifacts)) if (found) this.nameOf(path);
    writeHeldBack(this.state.dir, { ...this.note, running });
  }

  /** For each tree, the files in it that may not be sent. */
  inTrees(trees: string[], patience: Patience): Promise<HeldFile[][]> {
    return this.queue.run(async () => {
      const all: HeldFile[][] = [];
      for (const tree of trees) {
        const held = this.any ? (this.note.trees[tree] ?? (await this.lookAtTree(tree, patience))) : [];
        this.note.trees[tree] = held;
        this.latest = tree;
        all.push(held);
      }
      return all;
    });
  }

  /** The tree without those files. It must have been looked at. */
  async standIn(tree: string): Promise<string> {
    const paths = (this.note.trees[tree] ?? []).map(({ path }) => path);
    if (paths.length > 0 && !this.standIns.has(tree))
      this.standIns.set(tree, (await withoutPaths(this.remote.objects, [tree], paths))[tree] ?? tree);
    return this.standIns.get(tree) ?? tree;
  }

  /** Every file, folder and link among the artifacts, by its path in the run's folder. */
  async inArtifacts(patience: Patience): Promise<Record<string, SeenFile>> {
    const seen: Record<string, SeenFile> = {};
    for (const entry of runEntries(this.state.dir)) {
      const { path } = entry;
      if (!IN_ARTIFACTS.test(path)) continue;
      const known = this.note.artifacts[path];
      const text = entry.kind === 'link' ? `${path}\0${entry.target}` : path;
      const file = (entry.kind === 'file' && (await this.lookAtArtifact(path, known, patience))) || undefined;
      const secret = await this.finder.nameIn(Buffer.from(text), false, patience);
      const lacked = this.lacking.find((name) => name === known?.found?.secret);
      const kept: Finding | undefined = lacked ? { secret: lacked, unsure: true } : undefined;
      const found = secret ? { secret } : (file?.found ?? kept ?? (known ? undefined : this.doubt));
      seen[path] = { stamp: '', size: 0, pieces: [], ...file, found };
    }
    this.note.artifacts = seen;
    return seen;
  }

  private async lookAtTree(tree: string, patience: Patience): Promise<HeldFile[]> {
    const { git } = this.remote.objects;
    const changes = await compare(git, this.latest, tree);
    const changed = new Set(changes.map(({ path }) => path));
    const held = (this.note.trees[this.latest] ?? []).filter(({ path }) => !changed.has(path));
    const written = changes.filter(({ kind }) => kind !== 'deleted');
    const inContent = new Map<string, string>();
    const unread = written.filter(({ object }) => !this.cleanObjects.has(object));
    await readContents(git, unread, async ({ object }, content) => {
      const secret = await this.finder.nameInContent(content, patience);
      if (secret) inContent.set(object, secret);
      else this.cleanObjects.add(object);
    });
    for (const { path, object } of written) {
      const secret = inContent.get(object) ?? (await this.finder.nameIn(Buffer.from(path), false, patience));
      const found = secret ? { secret } : (this.foundEarlier(path, object) ?? this.doubt);
      if (!found) continue;
      held.push({ ...found, path, object });
      this.held.push({ ...found, path, object });
    }
    return held;
  }

  /** This process may lack the secret, or have another value for it. */
  private foundEarlier(path: string, object: string): Finding | undefined {
    const isLacking = ({ secret }: HeldFile): boolean => this.lacking.includes(secret);
    const same = this.held.find((file) => file.object === object && (file.path === path || isLacking(file)));
    const edited = this.held.find((file) => file.path === path && isLacking(file));
    return same ?? (edited && { secret: edited.secret, unsure: true });
  }

  /** Undefined for one that has gone or may not be read, which the push finds too. */
  private async lookAtArtifact(
    path: string,
    known: SeenFile | undefined,
    patience: Patience,
  ): Promise<SeenFile | undefined> {
    let fd: number;
    try {
      fd = openSync(absolutePath(this.state.dir, path), 'r');
    } catch (error) {
      if (errorCode(error) === 'EACCES' || errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
    try {
      const stats = fstatSync(fd);
      const file: SeenFile = { stamp: stampOf(stats, stats.size), size: 0, pieces: [] };
      if (file.stamp && known?.stamp === file.stamp) return known;
      let secret: string | undefined;
      let isNew = false;
      let end: Buffer = Buffer.alloc(0);
      for (const piece of readPieces(fd, stats.size)) {
        const at = file.pieces.push(hash('sha1', piece)) - 1;
        file.size += piece.length;
        isNew ||= file.pieces[at] !== known?.pieces[at];
        end = Buffer.concat([end.subarray(-OVERLAP_BYTES), piece]);
        if (isNew || known?.found) secret ??= await this.finder.nameIn(end, false, patience);
      }
      if (!isNew && file.size === known?.size) return { ...file, found: known.found };
      secret ??= await this.finder.nameIn(end, true, patience);
      return { ...file, found: secret ? { secret } : this.doubt };
    } finally {
      closeSync(fd);
    }
  }
}
