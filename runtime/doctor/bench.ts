// Starts programs as a run would, with no run: none of them outlives the doctor.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Result } from '../../compiler/diagnostic';
import { messageOf } from '../errors';
import { baseEnvironment } from '../processes/environment';
import { type Launcher, openLauncher } from '../processes/launcher';
import { explainStartFailure, type Invocation } from '../processes/start-failure';
import { hasProgram } from '../system/shells';

export interface Bench {
  launcher: Launcher;
  environment: Record<string, string>;
  /** A folder that is removed at the end. */
  dir: string;
  signal: AbortSignal;
}

export function openBench(signal: AbortSignal): Result<Bench> {
  let dir: string;
  try {
    dir = mkdtempSync(join(tmpdir(), 'pawl-doctor-'));
  } catch (error) {
    const message = `Temporary files cannot be written (${messageOf(error)}). Make room, or set TMPDIR to another folder.`;
    return { ok: false, message };
  }
  const environment = baseEnvironment(dir);
  return { ok: true, value: { launcher: openLauncher({ dir, hold: [] }), environment, dir, signal } };
}

export function closeBench({ launcher, dir }: Bench): void {
  launcher.close();
  rmSync(dir, { recursive: true, force: true });
}

/** Why a program would not start, found without starting it. */
export function lackOfProgram(invocation: Invocation): string | undefined {
  const {
    argv: [program = ''],
    env,
    cwd,
  } = invocation;
  if (hasProgram(program, cwd, env)) return undefined;
  return explainStartFailure(Object.assign(new Error('it was not found'), { code: 'ENOENT' }), invocation);
}
