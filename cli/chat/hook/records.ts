// What the hook remembers of a chat between its calls. Each chat has files of its own in the store.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HeadPosition } from '../../../runtime/git/repository/head-moves';
import { createStore, type Store } from '../../../runtime/store/find-store';
import { errorCode, rename } from '../../../runtime/system/files';

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** From a person's prompt to the stop that is allowed. An interrupted turn goes on through the next prompt. */
export interface Turn {
  id: string;
  /** Where the chat began, since the agent may move to another folder. */
  folder: string;
  /** The head when the turn began, or when the unchecked turns before it did. */
  head: HeadPosition;
  /** The fingerprint of the files when the turn began, if that is known. */
  files: string | null;
  phase: 'working' | 'checking' | 'stopped';
  /** The head's commit at a stop that got no verdict. */
  uncheckedAt?: string | null;
}

/** The last stop that one hook command checked. */
export interface Stop {
  turn: string | null;
  /** The work since this position is what was held to the gates. `base` is the commit that it was built on. */
  since: HeadPosition;
  base: string | null;
  /** The head's commit, and the fingerprint of the files that were checked, if that is known. */
  head: string | null;
  files: string | null;
  /** What failed, in a line. */
  failure: string | null;
  refused: boolean;
}

export class ChatRecord<T> {
  private readonly folder: string;
  private readonly file: string;

  constructor(
    private readonly store: Store,
    key: unknown[],
  ) {
    this.folder = join(store.dir, 'chats');
    this.file = join(this.folder, `${hash('sha256', JSON.stringify(key)).slice(0, 32)}.json`);
  }

  /** A record is not synced, so a power cut may leave it empty. It then counts as missing. */
  read(): T | undefined {
    try {
      return JSON.parse(readFileSync(this.file, 'utf8'));
    } catch (error) {
      if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  write(value: T): void {
    createStore(this.store);
    mkdirSync(this.folder, { recursive: true });
    const draft = `${this.file}.${process.pid}`;
    writeFileSync(draft, JSON.stringify(value));
    rename(draft, this.file);
  }

  /** No agent says reliably when a chat has ended. */
  removeOldRecords(): void {
    for (const name of readdirSync(this.folder)) {
      const stats = statSync(join(this.folder, name), { throwIfNoEntry: false });
      if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(join(this.folder, name), { force: true });
    }
  }
}
