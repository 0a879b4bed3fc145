// What decides, beside a commit's files, which of them git checks out and with what bytes.
// Git does not write a file again when these change, so files from before a change are not reused.

import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { askGit, gitLine } from '../plumbing/run-git';
import type { Repository } from '../repository/repository';

export interface CheckoutRules {
  /** Git's settings, with its attributes and sparse patterns that are in no commit. */
  settings: string;
  /** The commit whose `.gitattributes` files apply. */
  commit: string;
}

const KEYS =
  '^(core\\.(autocrlf|eol|symlinks|attributesfile|sparsecheckout.*)|(attr|filter|index|lfs)\\..*)$';

export async function checkoutSettings({ top, gitDir, commonDir }: Repository): Promise<string> {
  const config = (await askGit({ cwd: top }, ['config', '-z', '--get-regexp', KEYS])) ?? '';
  const named = [...config.matchAll(/(?:^|\0)core\.attributesfile\n([^\0]*)/g)].at(-1)?.[1];
  const files = [
    named?.replace(/^~(?=\/)/, homedir) ??
      join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'attributes'),
    join(commonDir, 'info', 'attributes'),
    join(gitDir, 'info', 'sparse-checkout'),
  ];
  return JSON.stringify([config, ...files.map((file) => textOrNull(resolve(top, file)))]);
}

export async function areSameRules(
  { top }: Repository,
  a: CheckoutRules,
  b: CheckoutRules,
): Promise<boolean> {
  if (a.settings !== b.settings) return false;
  if (a.commit === b.commit) return true;
  // An earlier commit that has been pruned cannot be compared.
  const changed = await gitLine({ cwd: top }, [
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    a.commit,
    b.commit,
  ]).catch(() => undefined);
  return changed !== undefined && !/(^|[/\0])\.gitattributes\0/.test(changed);
}

function textOrNull(file: string): string | null {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return null;
  }
}
