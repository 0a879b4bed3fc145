import { resolve } from 'node:path';

/** The remote that was given, or else PAWL_REMOTE. A relative path is taken from `folder`. */
export function namedRemote(given: string | undefined, folder: string): string | undefined {
  const remote = given ?? (process.env.PAWL_REMOTE || undefined);
  return remote !== undefined && /^\.\.?([/\\]|$)/.test(remote) ? resolve(folder, remote) : remote;
}
