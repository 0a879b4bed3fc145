// A file for each start of a `once` effect, shared by a run and all its forks, which are called its family.
// The files of one effect are numbered, and only one process can create the next: so two runs that come to it
// together cannot both take themselves for the first. They outlast the run that made them.

import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, syncFile, syncFolder } from '../system/files';
import { removeFolder } from '../system/remove-folder';
import { storeOfRun } from './layout';

export interface Claim {
  effect: string;
  run: string;
  /** Tells the run from a later one with its id. Null once the run is being removed. */
  seed: string | null;
  /** Made on another machine, so that nothing here can tell whether the effect is still under way. */
  elsewhere?: true;
}

/** In place of an effect, for a run that may have started any. */
export const ANY_EFFECT = '*';

export class EffectClaims {
  private readonly folder: string;

  /** A family is known by the `mark` that its runs share. */
  constructor({ dir, mark }: { dir: string; mark: string }) {
    this.folder = join(storeOfRun(dir), 'effects', mark);
  }

  /** Oldest first. One that is still being written names no run. */
  of(effect: string): Claim[] {
    const claims: Claim[] = [];
    while (existsSync(this.file(effect, claims.length)))
      claims.push(readClaim(this.file(effect, claims.length)) ?? { effect, run: '', seed: null });
    return claims;
  }

  all(): Claim[] {
    if (!existsSync(this.folder)) return [];
    return readdirSync(this.folder).flatMap((name) => readClaim(join(this.folder, name)) ?? []);
  }

  /** False if another run has taken that number. It is synced, since an empty one would pass for another run's. */
  add(claim: Claim, number: number): boolean {
    mkdirSync(this.folder, { recursive: true });
    try {
      writeFileSync(this.file(claim.effect, number), JSON.stringify(claim), { flag: 'wx', flush: true });
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw error;
    }
  }

  /** Adds the claim whatever came before it, and gives its number. */
  append(claim: Claim): number {
    let number = this.of(claim.effect).length;
    while (!this.add(claim, number)) number++;
    return number;
  }

  /** Puts a run's effects on disk, before its journal is removed. */
  keep(run: string, effects: string[]): void {
    for (const effect of effects) syncFile(this.file(effect, this.append({ effect, run, seed: null })));
    if (effects.length === 0) return;
    for (const folder of [this.folder, dirname(this.folder), dirname(dirname(this.folder))])
      syncFolder(folder);
  }

  remove(): void {
    removeFolder(this.folder);
  }

  private file(effect: string, number: number): string {
    return join(this.folder, `${hash('sha256', effect).slice(0, 32)}.${number}`);
  }
}

function readClaim(file: string): Claim | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
