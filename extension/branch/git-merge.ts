// Merges a run's branch in the person's checkout, with their own git settings and hooks.
import { execFile } from 'node:child_process';
import type { MergePlan } from '../../server/protocol';

export type MergeResult =
  | { kind: 'merged' }
  | { kind: 'conflicts'; files: string[] }
  /** The checkout is as it was. */
  | { kind: 'refused'; reason: string };

const NO_IDENTITY = /identity unknown|Please tell me who you are|empty ident name|no (name|email) was given/;

/** Unless `keepConflicts`, a merge that does not go through is undone, with the switch of branch before it. */
export async function mergeBranch(
  plan: MergePlan,
  into: string,
  keepConflicts = false,
): Promise<MergeResult> {
  const { top, head, current, branch, tip } = plan;
  if (into !== current) {
    const switched = await git(top, 'switch', '--no-guess', '--no-overwrite-ignore', '--', into);
    // A hook that fails after the switch does not undo it.
    if ((await git(top, 'symbolic-ref', '--quiet', 'HEAD')).stdout.trim() !== `refs/heads/${into}`)
      return { kind: 'refused', reason: `Git could not switch to ${into}: ${switched.said}` };
  }
  // The commit that was shown is merged, even if the branch has moved since.
  const flags = ['--commit', '--no-squash', '--no-edit', '--no-autostash', '--no-overwrite-ignore'];
  const merged = await git(top, 'merge', ...flags, '-m', `Merge branch '${branch}'`, tip);
  if (merged.ok) return { kind: 'merged' };

  const unmerged = await git(top, 'diff', '-z', '--name-only', '--diff-filter=U');
  const files = unmerged.stdout.split('\0').filter(Boolean);
  if (files.length > 0 && keepConflicts) return { kind: 'conflicts', files };
  const pending = await git(top, 'rev-parse', '--quiet', '--verify', 'MERGE_HEAD');
  if (pending.stdout.trim() === tip) await undo(top, 'merge', '--abort');
  if (into !== current)
    await undo(top, 'switch', ...(current === null ? ['--detach', head] : ['--', current]));
  if (files.length > 0) return { kind: 'conflicts', files };
  const reason = NO_IDENTITY.test(merged.said)
    ? "A merge commit needs your name and email. Set user.name and user.email in git's settings."
    : `Git said: ${merged.said}`;
  return { kind: 'refused', reason };
}

async function undo(top: string, ...args: string[]): Promise<void> {
  const { ok, said } = await git(top, ...args);
  if (!ok) throw new Error(`The merge failed, and git could not put your checkout back: ${said}`);
}

/** Variables such as GIT_DIR would aim git at another repository than the one that was shown. */
const NAMES_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

function git(cwd: string, ...args: string[]): Promise<{ ok: boolean; stdout: string; said: string }> {
  const inherited = Object.entries(process.env).filter(([name]) => !NAMES_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(inherited), LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0' };
  return new Promise((resolve) => {
    const options = { cwd, env, maxBuffer: Number.POSITIVE_INFINITY, windowsHide: true };
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      const said = (stderr || stdout || error?.message || '')
        .replace(/^(fatal|error): |^hint:.*/gm, '')
        .trim();
      resolve({ ok: !error, stdout, said });
    });
    child.stdin?.end();
  });
}
