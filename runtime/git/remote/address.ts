// What NAME-OR-URL means, and the person's git settings for reaching it.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { problem } from '../../errors';
import { type Git, runGit } from '../plumbing/run-git';
import { findRepository, type Repository } from '../repository/repository';
import { passwordsIn, withoutPasswords } from './passwords';

export type Setting = [name: string, value: string];

export interface Address {
  /** For messages and the journal. It has no password. */
  name: string;
  /** Where git runs, since a remote's settings may hold relative paths. */
  cwd: string;
  /** Those that git would not find from Pawl's own repository. They define the remote `ALIAS`. */
  settings: Setting[];
  /** What no message may repeat. */
  passwords: string[];
  /** The person's repository, if its objects are of the same kind as Pawl's. */
  repository: Repository | undefined;
}

/** The one name that git's command line gets, so that nothing a person typed can be taken for a flag. */
export const ALIAS = 'pawl-shared-store';

const TRANSPORT = /^((credential|http|url|ssh|protocol)\.|core\.(sshcommand|gitproxy)$)/;
const OF_A_REMOTE = ['url', 'pushurl', 'proxy', 'proxyauthmethod', 'uploadpack', 'receivepack', 'vcs'];

/** `folder` is in the person's repository, if there is one. `gitDir` is Pawl's own. */
export async function resolveAddress(given: string, folder: string, gitDir: string): Promise<Address> {
  const repository = findRepository(folder);
  const cwd = repository?.top ?? folder;
  const [theirs, found] = await Promise.all([
    listSettings({ cwd }),
    listSettings({ cwd, variables: { GIT_DIR: gitDir } }),
  ]);
  const named = OF_A_REMOTE.flatMap((key): Setting[] => {
    const [, value] = theirs.find(([name]) => name === `remote.${given}.${key}`) ?? [];
    return value === undefined ? [] : [[key, value]];
  });
  const isName = named.some(([key]) => key === 'url');
  const url = isName ? given : urlOf(given, folder, theirs);
  const own: Setting[] = isName ? named : [['url', url]];
  const isSha1 = !theirs.some(([name, value]) => name === 'extensions.objectformat' && value !== 'sha1');
  return {
    name: withoutPasswords(url),
    cwd,
    settings: [
      ...without(theirs, found).filter(([name]) => TRANSPORT.test(name)),
      ...own.map(([key, value]): Setting => [`remote.${ALIAS}.${key}`, value]),
    ],
    passwords: own.flatMap(([, value]) => passwordsIn(value)),
    repository: isSha1 ? repository : undefined,
  };
}

function urlOf(given: string, folder: string, settings: Setting[]): string {
  const isPlain = given !== '' && !/^-|\p{Cc}/u.test(given);
  const isRewritten = settings.some(
    ([name, value]) => /^url\..*\.insteadof$/.test(name) && given.startsWith(value),
  );
  // As for git, a colon before any slash makes it a URL or an address for ssh.
  if (isPlain && (isRewritten || /^[^/]+:/.test(given))) return given;
  if (isPlain && (/[/\\]/.test(given) || existsSync(resolve(folder, given)))) return resolve(folder, given);
  const known = settings.flatMap(([name]) => /^remote\.(.+)\.url$/.exec(name)?.[1] ?? []);
  throw problem('unknown-remote', { remote: withoutPasswords(given), known: [...new Set(known)] });
}

async function listSettings(git: Git): Promise<Setting[]> {
  const entries = (await runGit(git, ['config', '--list', '-z'])).toString().split('\0').slice(0, -1);
  return entries.map((entry) => {
    const end = entry.indexOf('\n');
    return end < 0 ? [entry, 'true'] : [entry.slice(0, end), entry.slice(end + 1)];
  });
}

/** Each of `others` cancels one setting only, since a header that is given twice is sent twice. */
function without(settings: Setting[], others: Setting[]): Setting[] {
  const left = [...settings];
  for (const [name, value] of others) {
    const at = left.findIndex((setting) => setting[0] === name && setting[1] === value);
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}
