// What the doctor's checks share: their result, and a launcher in a temporary folder, since there is no run.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Result } from '../../../compiler/diagnostic';
import { messageOf } from '../../errors';
import { baseEnvironment } from '../../runner/processes/environment';
import { type Launcher, openLauncher } from '../../runner/processes/launcher';
import { explainStartFailure, type SpawnRequest } from '../../runner/processes/start-failure';
import { removeFolder } from '../../system/remove-folder';
import { hasProgram } from '../../system/shells';

export interface Scratch {
  launcher: Launcher;
  environment: Record<string, string>;
  /** A folder that is removed at the end. */
  dir: string;
  signal: AbortSignal;
}

export function openScratch(signal: AbortSignal, variables: Record<string, string> = {}): Result<Scratch> {
  let dir: string;
  try {
    dir = mkdtempSync(join(tmpdir(), 'pawl-doctor-'));
  } catch (error) {
    const message = `Temporary files cannot be written (${messageOf(error)}). Make room, or set TMPDIR to another folder.`;
    return { ok: false, message };
  }
  const environment = { ...baseEnvironment(dir), ...variables };
  return { ok: true, value: { launcher: openLauncher({ dir, lockFds: [] }), environment, dir, signal } };
}

export function closeScratch({ launcher, dir }: Scratch): void {
  launcher.close();
  removeFolder(dir);
}

/** Why a program would not start, found without starting it. */
export function lackOfProgram(invocation: SpawnRequest): string | undefined {
  const { argv, env, cwd } = invocation;
  if (hasProgram(argv[0] ?? '', cwd, env)) return undefined;
  return explainStartFailure(Object.assign(new Error('it was not found'), { code: 'ENOENT' }), invocation);
}

/** What `pawl doctor` found out about one thing. */
export interface Diagnosis {
  kind: 'git' | 'locking' | 'containers' | 'env-file' | 'remote' | 'temporal' | 'queue' | 'shell' | 'agent';
  /** An agent's or a queue's name, or else the kind. */
  name: string;
  /** Only `failed` would hold up a run. */
  status: 'passed' | 'warning' | 'failed' | 'skipped';
  /** Ends with the fix, where there is something to mend. */
  message: string;
  /** For an agent that opened a conversation: whether it offers to continue one. */
  continues?: boolean;
}

export type DiagnosisResult = Omit<Diagnosis, 'kind' | 'name'>;
