// Runs ShellCheck, where it is installed, on the scripts of open documents once typing pauses.
import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import type { Diagnostic } from '../compiler/diagnostic';
import { ignoreFinder } from '../compiler/reporting/ignores';
import type { Script } from '../compiler/shell/commands';
import {
  diagnosticsOf,
  fileFor,
  SHELLCHECK_ARGUMENTS,
  type ShellcheckFinding,
} from '../compiler/shell/shellcheck';
import { messageOf } from '../runtime/errors';
import { findOnPath } from '../runtime/system/shells';
import { fileIn } from './navigation/document';
import type { Pipeline } from './pipeline';

const PAUSE_MS = 250;
const LIMITS = { timeout: 20_000, killSignal: 'SIGKILL', maxBuffer: 64 * 1024 * 1024 } as const;

interface Listener {
  /** There are new findings to show. */
  found(): void;
  /** Called once for each reason, with a sentence for the user. */
  failed(message: string): void;
}

/** Findings are kept by a script's text and placed when asked for, so they are never those of an older text. */
export class Shellcheck {
  private readonly findings = new Map<string, ShellcheckFinding[]>();
  private wanted = new Set<string>();
  private running: { text: string; abort: AbortController } | undefined;
  private pause: NodeJS.Timeout | undefined;
  private readonly failures = new Set<string>();

  constructor(private readonly listener: Listener) {}

  /** What is known so far of the scripts in a file. It starts nothing. */
  foundIn(file: string, pipelines: Pipeline[]): Diagnostic[] {
    const findIgnore = ignoreFinder(pipelines.flatMap(({ ignores }) => ignores));
    const found = scriptsIn(file, pipelines)
      .flatMap((script) => {
        const findings = this.findings.get(fileFor(script)) ?? [];
        return findings.length > 0 ? diagnosticsOf(script, findings) : [];
      })
      .filter((each) => !findIgnore(each));
    return [...new Map(found.map((each) => [`${each.line} ${each.column} ${each.message}`, each])).values()];
  }

  /** Checks those of these scripts that are new, and forgets all others, even one that is being checked. */
  check(scripts: Script[]): void {
    const texts = scripts.map(fileFor);
    if (texts.some((text) => !this.wanted.has(text))) this.pause?.refresh();
    this.wanted = new Set(texts);
    for (const text of this.findings.keys()) if (!this.wanted.has(text)) this.findings.delete(text);
    if (this.running && !this.wanted.has(this.running.text)) {
      this.running.abort.abort();
      this.running = undefined;
    }
    if (!this.running && this.wanted.size > this.findings.size)
      this.pause ??= setTimeout(() => void this.checkWanted(), PAUSE_MS).unref();
  }

  private async checkWanted(): Promise<void> {
    this.pause = undefined;
    const program = findOnPath('shellcheck');
    if (!program) return;
    for (let text = this.unchecked(); text !== undefined; text = this.unchecked()) {
      const abort = new AbortController();
      this.running = { text, abort };
      const findings = await lint(program, text, abort.signal).catch((error) => {
        if (!abort.signal.aborted) this.fail(messageOf(error));
        return [];
      });
      if (abort.signal.aborted) return;
      this.running = undefined;
      this.findings.set(text, findings);
      if (findings.length > 0) this.listener.found();
    }
  }

  private unchecked(): string | undefined {
    return [...this.wanted].find((text) => !this.findings.has(text));
  }

  private fail(reason: string): void {
    if (this.failures.has(reason)) return;
    this.failures.add(reason);
    this.listener.failed(`A script was not checked: ShellCheck failed (${reason}).`);
  }
}

export function scriptsIn(file: string, pipelines: Pipeline[]): Script[] {
  return pipelines.flatMap(({ scripts }) => scripts.filter(({ source }) => fileIn(source) === file));
}

/** Through standard input, so that a check which is ended leaves no file behind. */
async function lint(program: string, text: string, signal: AbortSignal): Promise<ShellcheckFinding[]> {
  const output = await new Promise<string>((resolve, reject) => {
    const options = { ...LIMITS, cwd: tmpdir(), signal, windowsHide: true };
    const child = execFile(program, [...SHELLCHECK_ARGUMENTS, '-'], options, (error, stdout, stderr) => {
      // ShellCheck exits 1 when it has findings.
      if (!error || error.code === 1) resolve(stdout);
      else if (error.killed) reject(new Error('it took too long'));
      else reject(new Error(stderr.trim().split('\n')[0] || `it ended with ${error.code ?? error.signal}`));
    });
    // If it ends without reading, its exit says why.
    child.stdin?.on('error', () => {}).end(text);
  });
  return JSON.parse(output).comments;
}
