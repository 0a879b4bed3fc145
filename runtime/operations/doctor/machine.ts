// Checks of what every run rests on.

import { existsSync, mkdtempSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import { messageOf, storeError } from '../../errors';
import { gitLine } from '../../git/plumbing/run-git';
import { findEngine } from '../../runner/container/find-engine';
import { exitedWith } from '../../runner/processes/exit';
import { describeExit } from '../../runner/processes/launcher';
import { repositoryAt, type Store } from '../../store/find-store';
import { isLocked, takeLock } from '../../store/lock';
import { removeFolder } from '../../system/remove-folder';
import { defaultShell } from '../../system/shells';
import type { Needs } from './needs';
import { type DiagnosisResult, lackOfProgram, type Scratch } from './scratch';

/** The store of files is made with `init --object-format`, which this release announced. */
const OLDEST_GIT = { major: 2, minor: 29 };
const SHELL_TIMEOUT_MS = 30_000;

export async function checkGit(plan: Plan | undefined, workspace: string): Promise<DiagnosisResult> {
  const files = plan?.checkpoint.files ?? 'auto';
  let inRepository: boolean;
  try {
    inRepository = repositoryAt(workspace) !== undefined;
  } catch (error) {
    return failed(error);
  }
  const needed = files === 'auto' ? inRepository : files !== 'none';
  const unfit = (message: string): DiagnosisResult =>
    needed
      ? { status: 'failed', message }
      : { status: 'warning', message: `${message} Only checkpoints of files need it.` };
  let said: string;
  try {
    said = await gitLine({ cwd: parse(workspace).root }, ['version']);
  } catch (error) {
    return unfit(failed(error).message);
  }
  const [major = 0, minor = 0] = (said.match(/\d+/g) ?? []).map(Number);
  if (major < OLDEST_GIT.major || (major === OLDEST_GIT.major && minor < OLDEST_GIT.minor))
    return unfit(
      `This is ${said}, and Pawl needs ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later. Upgrade it.`,
    );
  const note =
    files === 'auto' && !inRepository ? ' This is no repository, so files get no checkpoints.' : '';
  return { status: 'passed', message: `This is ${said}.${note}` };
}

/** A store that is not there yet is not made: the nearest folder above it is on the same disk. */
export async function checkLocking(locate: () => Store): Promise<DiagnosisResult> {
  let store: string;
  try {
    store = locate().dir;
  } catch {
    return { status: 'skipped', message: 'The store cannot be found until git works here.' };
  }
  let near = store;
  while (!existsSync(near) && dirname(near) !== near) near = dirname(near);
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(near, '.pawl-doctor-'));
    const file = join(folder, 'lock');
    const lock = await takeLock(file, 0);
    try {
      if (lock && isLocked(file)) return { status: 'passed', message: `Locks work in ${store}.` };
    } finally {
      lock?.release();
    }
    return failed(`Locks do not hold in ${store}. Set PAWL_STORE to a folder on a local disk.`);
  } catch (error) {
    return failed(storeError(error, store));
  } finally {
    if (folder) removeFolder(folder);
  }
}

export async function checkShell({ shells }: Needs, scratch: Scratch): Promise<DiagnosisResult> {
  const { launcher, environment, dir, signal } = scratch;
  const [shell] = defaultShell();
  const exit = await launcher.run({
    command: { script: 'exit 0', shell: null },
    cwd: dir,
    env: environment,
    timeoutMs: SHELL_TIMEOUT_MS,
    signal,
    onOutput() {},
  });
  if (exit.kind === 'not-started') return { status: 'failed', message: `${shell} ${describeExit(exit)}` };
  if (!exitedWith(exit, 0))
    return failed(
      `Given an empty script, ${shell} ${describeExit(exit)}. Mend it, or what BASH_ENV has it read first.`,
    );
  for (const [program, { env, cwd }] of shells) {
    const lack = lackOfProgram({ argv: [program], env: { ...environment, ...env }, cwd });
    if (lack) return { status: 'failed', message: `A shell that the pipeline names cannot start: ${lack}` };
  }
  return { status: 'passed', message: `Scripts run with ${[shell, ...shells.keys()].join(', ')}.` };
}

/** An engine that nothing needs is not woken. */
export async function checkContainers({ contained }: Needs): Promise<DiagnosisResult> {
  if (contained === undefined) return { status: 'skipped', message: 'No stage needs a container engine.' };
  try {
    return { status: 'passed', message: `Containers run with ${(await findEngine(contained)).name}.` };
  } catch (error) {
    return failed(error);
  }
}

function failed(error: unknown): DiagnosisResult {
  return { status: 'failed', message: messageOf(error).replace(/\.?$/, '.') };
}
