// The variables that a pipeline's `env-file` gives. They never enter `process.env`, which other runs may share.

import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decodeText } from '../../../compiler/files/decode';
import type { Plan } from '../../../compiler/plan';
import type { State } from '../../core/state';
import { messageOf } from '../../errors';
import { resolveLocation } from '../../store/run-location';
import { type Dotenv, parseDotenv } from './dotenv';
import { Secrets } from './secrets';

export interface EnvFiles {
  /** This process's variables, over those of the files. */
  env: NodeJS.ProcessEnv;
  /** Every name in the files. */
  names: string[];
  /** The values that hold, since the environment lacks the name or has it empty. */
  given: Record<string, string>;
  /** The names that the environment gives another value. */
  overridden: string[];
  /** Each with its place. What could be read is given all the same, so that it can be masked. */
  flaws: string[];
}

const MOST_BYTES = 1024 * 1024;

export function envFilePaths({ envFiles }: Plan, pipeline: string): string[] {
  return envFiles.map((path) => resolve(dirname(pipeline), path));
}

/** `pipeline` is the file in the person's own checkout, since a worktree has no ignored files. */
export function readEnvFiles(plan: Plan, pipeline: string): EnvFiles {
  const values = new Map<string, string>();
  const flaws: string[] = [];
  for (const path of envFilePaths(plan, pipeline)) {
    const read = readEnvFile(path);
    if (typeof read === 'string') {
      flaws.push(`${path}: ${read}`);
      continue;
    }
    flaws.push(...read.flaws.map(({ line, message }) => `${path}:${line}: ${message}`));
    for (const [name, value] of read.values) {
      if (!name.startsWith('PAWL_') || process.env[name]) values.set(name, value);
      else flaws.push(`${path}: Pawl takes ${name} only from its own environment. Remove it here.`);
    }
  }
  const names = [...values.keys()];
  const given = Object.fromEntries([...values].filter(([name]) => !process.env[name]));
  const overridden = names.filter((name) => process.env[name] && process.env[name] !== values.get(name));
  // A copy would lose the way that Windows finds a name in any case.
  return {
    env: names.length > 0 ? { ...process.env, ...given } : process.env,
    names,
    given,
    overridden,
    flaws,
  };
}

function readEnvFile(path: string): Dotenv | string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'There is no such file. Create it, empty if the environment has its variables.';
    if (!stats.isFile()) return 'This is not a plain file. Name a dotenv file.';
    if (stats.size > MOST_BYTES) return 'This is over 1 MB. Name a dotenv file.';
    const { text, lossy } = decodeText(readFileSync(path));
    const read = parseDotenv(text);
    if (lossy) {
      const line = text.slice(0, text.indexOf('\ufffd')).split(/\r\n?|\n/).length;
      read.flaws.unshift({ line, message: 'This line is not UTF-8. Save the file as UTF-8.' });
    }
    return text.includes('\0') ? 'This holds NUL characters. Save the file as UTF-8.' : read;
  } catch (error) {
    return `It cannot be read: ${messageOf(error)}`;
  }
}

export function envFilesOf({ plan, dir, location }: Pick<State, 'plan' | 'dir' | 'location'>): EnvFiles {
  return readEnvFiles(plan, resolveLocation(dir, location).pipeline);
}

/** An owner keeps to the values that its commands have, whatever the files say by now. */
export function secretsOf(state: State): Secrets {
  return state.sealer instanceof Secrets
    ? state.sealer
    : new Secrets(state.plan, state.mark, envFilesOf(state).env);
}
