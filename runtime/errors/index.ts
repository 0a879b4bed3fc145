// Every way that the runtime refuses or gives up. The wordings are in this folder, by topic.
import { pathOfError } from '../system/files';
import { bundles } from './bundles';
import { deciding } from './deciding';
import { forking } from './forking';
import { notFound } from './not-found';
import { remotes } from './remotes';
import { resuming } from './resuming';
import { running } from './running';
import { containers, starting } from './starting';
import { store } from './store';
import type { NextCommand, Wording } from './wording';
import { workers } from './workers';

export type { NextCommand };

export class PawlError extends Error {
  override readonly name = 'PawlError';
  readonly code: string;
  readonly kind: Wording['kind'];
  readonly next: NextCommand[];

  constructor(code: string, { kind, message, next = [] }: Wording) {
    super(message);
    this.code = code;
    this.kind = kind;
    this.next = next;
  }
}

const wordings = {
  ...containers,
  ...bundles,
  ...deciding,
  ...forking,
  ...notFound,
  ...remotes,
  ...resuming,
  ...starting,
  ...running,
  ...store,
  ...workers,
};

type Wordings = typeof wordings;

export function problem<C extends keyof Wordings>(code: C, ...detail: Parameters<Wordings[C]>): PawlError {
  return new PawlError(code, (wordings[code] as (detail: unknown) => Wording)(detail[0]));
}

/** Words a failure of the disk, git or the lock. Anything else is a fault in Pawl, and stays as it is. */
export function storeError(error: unknown, path: string): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  const { code, syscall, diskFull } = error as NodeJS.ErrnoException & { diskFull?: boolean };
  if (diskFull || code === 'ENOSPC' || code === 'EDQUOT')
    return problem('disk-full', { path: pathOfError(error) ?? path });
  if (syscall) return problem('store-failed', { cause: `Pawl cannot use ${path}: ${error.message}` });
  const worded = error.name === 'GitError' || error.name === 'LockError';
  return worded ? problem('store-failed', { cause: error.message }) : error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a run could not be read only because a newer Pawl made it. Such a run needs no repair. */
export function isNewer(error: unknown): boolean {
  return error instanceof PawlError && error.code.startsWith('newer-');
}

/** For `catch`: throws a failure again, as `storeError` words it. */
export function asStoreError(path: string): (error: unknown) => Promise<never> {
  return (error) => Promise.reject(storeError(error, path));
}
