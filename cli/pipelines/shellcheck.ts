// Runs ShellCheck, where it is installed, on the scripts of pipelines.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Diagnostic } from '../../compiler/diagnostic';
import type { Script } from '../../compiler/shell/commands';
import {
  diagnosticsOf,
  fileFor,
  SHELLCHECK_ARGUMENTS,
  type ShellcheckFinding,
} from '../../compiler/shell/shellcheck';
import { messageOf } from '../../runtime/errors';
import { findOnPath } from '../../runtime/system/shells';

const TIMEOUT_MS = 20_000;
/** The names of this many files fit in one command line, even on Windows. */
const FILES_PER_CALL = 4000;
const MOST_OUTPUT = 64 * 1024 * 1024;

export interface Linted {
  diagnostics: Diagnostic[];
  /** Why the scripts went unchecked although ShellCheck is installed, as a sentence for the user. */
  failure?: string;
}

/** Checks the scripts of all pipelines in one batch. Finds nothing where ShellCheck is not installed. */
export function shellcheck(scripts: Script[], { env = process.env, timeoutMs = TIMEOUT_MS } = {}): Linted {
  const program = scripts.length > 0 && findOnPath('shellcheck', env);
  if (!program) return { diagnostics: [] };
  let findings: Map<string, ShellcheckFinding[]>;
  try {
    findings = lint(program, [...new Set(scripts.map(fileFor))], env, Date.now() + timeoutMs);
  } catch (error) {
    return {
      diagnostics: [],
      failure: `The scripts were not checked: ShellCheck failed (${messageOf(error)}).`,
    };
  }
  const diagnostics = scripts.flatMap((script) => diagnosticsOf(script, findings.get(fileFor(script)) ?? []));
  // Duplicates are dropped, since two pipelines may use the same file.
  return { diagnostics: [...new Map(diagnostics.map((found) => [JSON.stringify(found), found])).values()] };
}

/** The findings in each text. */
function lint(
  program: string,
  texts: string[],
  env: NodeJS.ProcessEnv,
  deadline: number,
): Map<string, ShellcheckFinding[]> {
  const findings = new Map(texts.map((text): [string, ShellcheckFinding[]] => [text, []]));
  const folder = mkdtempSync(join(tmpdir(), 'pawl-shellcheck-'));
  try {
    for (const [index, text] of texts.entries()) writeFileSync(join(folder, String(index)), text);
    const names = Object.keys(texts);
    for (let from = 0; from < names.length; from += FILES_PER_CALL) {
      const { error, status, signal, stdout, stderr } = spawnSync(
        program,
        [...SHELLCHECK_ARGUMENTS, ...names.slice(from, from + FILES_PER_CALL)],
        {
          cwd: folder,
          env,
          encoding: 'utf8',
          stdio: ['ignore', 'pipe', 'pipe'],
          timeout: Math.max(1, deadline - Date.now()),
          killSignal: 'SIGKILL',
          maxBuffer: MOST_OUTPUT,
        },
      );
      if (error) throw 'code' in error && error.code === 'ETIMEDOUT' ? new Error('it took too long') : error;
      // ShellCheck exits 1 when it has findings.
      if (status !== 0 && status !== 1)
        throw new Error(stderr.trim().split('\n')[0] || `it ended with ${status ?? signal}`);
      for (const finding of JSON.parse(stdout).comments as ShellcheckFinding[])
        findings.get(texts[Number(finding.file)] ?? '')?.push(finding);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return findings;
}
