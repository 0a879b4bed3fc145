// The files that make checkpoints large. The store remembers which it has named, so that each is named once.

import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SizeAndTime } from '../plumbing/file-lookup';

const LARGE_BYTES = 50 * 1024 * 1024;

export interface LargeFile {
  path: string;
  bytes: number;
}

export class LargeFiles {
  private readonly found = new Map<string, number>();
  private readonly namedFile: string;

  constructor(gitDir: string) {
    this.namedFile = join(gitDir, 'large-files');
  }

  note(saved: Map<string, SizeAndTime>): void {
    for (const [path, { size }] of saved) if (size >= LARGE_BYTES) this.found.set(path, size);
  }

  takeNew(): LargeFile[] {
    if (this.found.size === 0) return [];
    const named = new Set(existsSync(this.namedFile) ? readFileSync(this.namedFile, 'utf8').split('\0') : []);
    const fresh = [...this.found]
      .filter(([path]) => !named.has(path))
      .map(([path, bytes]) => ({ path, bytes }));
    this.found.clear();
    appendFileSync(this.namedFile, fresh.map(({ path }) => `${path}\0`).join(''));
    return fresh;
  }
}
