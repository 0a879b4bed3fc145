// The commands around a run's stages.

import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Result } from '../../compiler/diagnostic';
import { renderText } from '../../compiler/expressions/evaluate';
import type { Invocation } from '../core/actions';
import { renderHook } from '../core/render/job';
import { runScope } from '../core/render/scope';
import { childrenOf } from '../core/stage-queries';
import type { State } from '../core/state';
import { copyIgnored } from '../git/worktrees/copy-ignored';
import type { Hook } from '../progress';
import type { Commands } from '../runner/commands';
import { exitedWith, explainExit } from '../runner/processes/exit';
import { MaskedLog } from '../runner/secrets/masked-log';
import { localDisk, writeSynced } from '../store/disk';
import { hookLogFile } from '../store/layout';
import { resolveLocation } from '../store/run-location';
import type { Request, RunStatus } from '../summary';

const LONGEST_MESSAGE = 8000;

export class Hooks {
  /** The file that keeps the `stop` hook until it has run, so that it outlasts a kill and a change of plan. */
  private readonly pending: string;

  constructor(
    private readonly state: State,
    private readonly commands: Commands,
  ) {
    this.pending = pendingStopFile(state.dir);
  }

  /** Gives why the run cannot go on, if the hook fails. */
  async start(signal: AbortSignal): Promise<string | undefined> {
    const stop = prepareHook(this.state, 'stop');
    if (stop && !stop.ok) return stop.message;
    if (stop) {
      writeSynced(localDisk, this.pending, Buffer.from(JSON.stringify(stop.value)));
      localDisk.syncFolder(this.state.dir);
    }
    return this.run('start', prepareHook(this.state, 'start'), {}, signal);
  }

  /** Runs the `stop` hook if one is pending. A hook that is cut short stays pending. */
  async stop(status: RunStatus, signal: AbortSignal, reason = ''): Promise<void> {
    if (!existsSync(this.pending)) return;
    const variables = {
      PAWL_STATUS: status,
      PAWL_STAGE: (reason && failedStage(this.state)) ?? '',
      // No program starts with a variable that is very long, or holds a NUL.
      PAWL_MESSAGE: reason.replaceAll('\0', '').slice(0, LONGEST_MESSAGE),
    };
    this.warn(await this.run('stop', this.readPending(), variables, signal));
    if (!signal.aborted) rmSync(this.pending, { force: true });
  }

  /** Runs the `waiting` hook, unless it has run to its end for this request. */
  async waiting({ id, stage, kind, message }: Request, signal: AbortSignal): Promise<void> {
    if (!this.state.plan.hooks.waiting) return;
    // Never synced, since to lose a line only repeats the hook.
    const told = join(this.state.dir, 'waiting-hook');
    if (existsSync(told) && readFileSync(told, 'utf8').split('\n').includes(id)) return;
    const variables = { PAWL_STAGE: stage, PAWL_REQUEST: id, PAWL_REQUEST_KIND: kind, PAWL_MESSAGE: message };
    this.warn(await this.run('waiting', prepareHook(this.state, 'waiting'), variables, signal));
    if (!signal.aborted) appendFileSync(told, `${id}\n`);
  }

  /** Does what `isolation` asks to this directory, which is a fresh worktree. Gives what went wrong, if anything did. */
  setUp(signal: AbortSignal, isolation = this.state.plan.isolation): Promise<string | undefined> {
    const { dir, location } = this.state;
    const { workspace } = resolveLocation(dir, location);
    const { said } = this.commands.shared;
    for (const warning of copyIgnored(workspace, this.commands.directory, isolation))
      if (said.size < said.add(warning).size) this.warn(warning);
    return this.run('setup', prepareHook(this.state, 'setup'), {}, signal);
  }

  private readPending(): Result<Invocation> | undefined {
    try {
      return { ok: true, value: JSON.parse(readFileSync(this.pending, 'utf8')) };
    } catch {
      // It was cut short before the `start` hook could run, so there is nothing to undo.
      return undefined;
    }
  }

  /** Gives what went wrong, if anything did. */
  private async run(
    hook: Hook,
    invocation: Result<Invocation> | undefined,
    variables: Record<string, string>,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    if (!invocation?.ok) return invocation?.message;
    return runHook(this.commands, hook, invocation.value, variables, signal);
  }

  private warn(message: string | undefined): void {
    if (message) this.commands.shared.observer({ type: 'notice', level: 'warning', message });
  }
}

/** Undefined if the pipeline has no such command. */
export function prepareHook(state: State, hook: Hook): Result<Invocation> | undefined {
  const { hooks, isolation } = state.plan;
  const command = hook === 'setup' ? isolation.setup : hooks[hook];
  if (!command) return undefined;
  const scope = runScope(state);
  // A variable that reads `stage` or `attempt` has no value out here.
  const env = Object.fromEntries(
    Object.entries(hooks.env).filter(([, value]) => renderText(value, scope).ok),
  );
  const rendered = renderHook(command, { env, shell: hooks.shell }, scope);
  return rendered.ok ? rendered : { ok: false, message: `The ${hook} hook: ${rendered.message}` };
}

/** Gives what went wrong, if anything did. */
export async function runHook(
  commands: Commands,
  hook: Hook,
  invocation: Invocation,
  variables: Record<string, string>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { observer, runDir } = commands.shared;
  observer({ type: 'hook-started', hook });
  const onText = (text: string): void => observer({ type: 'hook-output', hook, text });
  const logged = {
    variables,
    timeoutMs: null,
    // Set-up runs the work's own manifests and scripts.
    outsideWork: hook !== 'setup',
    log: new MaskedLog(hookLogFile(runDir, hook), commands.secrets.masker(), onText),
  };
  const { exit, tail } = await commands.run(invocation, logged, signal);
  if (exitedWith(exit, 0) || exit.kind === 'cancelled') return undefined;
  return `${explainExit(`The ${hook} hook`, exit, null)}\n${tail}`.trimEnd();
}

/** The innermost stage that stopped the run, or else one whose criterion failed when it was checked again. */
function failedStage({ progress, halt }: State): string | undefined {
  if (halt) return undefined;
  let [node] = progress.stopped;
  for (let inner = node; inner; inner = childrenOf(inner).find(({ stop }) => stop)) node = inner;
  const check = [...progress.rechecks.checks.values()].find(({ failure }) => failure);
  const [proof] = check ? [...check.inPlace.proofs, ...check.clean.proofs] : [];
  return (node ?? proof?.node)?.path;
}

/** Whether the run's last owner died before its `stop` hook had run. */
export function hasPendingStopHook(runDir: string): boolean {
  return existsSync(pendingStopFile(runDir));
}

function pendingStopFile(runDir: string): string {
  return join(runDir, 'stop-hook');
}
