// Giving a new run its id and its place in the store.

import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { problem, storeError } from '../../errors';
import { tryLocked } from '../../owner/run-lock';
import { createStore, type Store } from '../../store/find-store';
import { runsFolder } from '../../store/layout';
import { isDeviceName } from '../../system/files';

const ID = /^(?!.*\.lock$)(?=.{1,64}$)[a-z0-9]+([._-][a-z0-9]+)*$/i;

export function checkId(id: string): void {
  if (!ID.test(id) || isDeviceName(id)) throw problem('invalid-id', { id });
}

/** Runs `body` with the lock of an id that no run has. It is `wanted`, or else a new one. */
export async function withNewRun<T extends object>(
  store: Store,
  wanted: string | undefined,
  body: (id: string, dir: string) => Promise<T>,
): Promise<T> {
  if (wanted !== undefined) checkId(wanted);
  try {
    createStore(store);
  } catch (error) {
    throw storeError(error, store.dir);
  }
  for (;;) {
    const id = wanted ?? newId();
    const dir = join(runsFolder(store.dir), id);
    const result = await tryLocked(dir, async () => (existsSync(dir) ? 'taken' : body(id, dir)));
    if (typeof result === 'object') return result;
    if (wanted !== undefined) throw problem(result ? 'id-taken' : 'run-busy', { run: id });
  }
}

/** Today's date, and five characters that are hard to misread. */
function newId(): string {
  const alphabet = '23456789abcdefghjkmnpqrstuvwxyz';
  const suffix = Array.from({ length: 5 }, () => alphabet[randomInt(alphabet.length)]).join('');
  return `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${suffix}`;
}
