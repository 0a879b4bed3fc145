// Fills in the commands that a run starts.

import type { Result } from '../../../compiler/diagnostic';
import { renderText, type Scope } from '../../../compiler/expressions/evaluate';
import type { Agent, Command, Stage, Template } from '../../../compiler/plan';
import type { AgentSettings, Invocation, Job, Turn } from '../actions';
import { groupTimeLeftMs } from '../budget';
import { ancestorsOf, attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { feedbackWithNotes } from './feedback';
import { idempotencyKey } from './idempotency-key';
import { gateScope, stageScope } from './scope';
import { withSortedKeys } from './stable-form';

/** Evaluates many templates, and keeps the first problem. */
class Renderer {
  private problem: string | undefined;

  /** `written` is given the text of each expression. */
  constructor(private readonly written: (text: string) => string = (text) => text) {}

  text(template: Template, scope: Scope, where: string): string {
    return template
      .map((part) => (typeof part === 'string' ? part : this.expression([part], scope, where)))
      .join('');
  }

  private expression(template: Template, scope: Scope, where: string): string {
    const result = renderText(template, scope);
    if (result.ok) return this.written(result.value);
    this.problem ??= `${where}: ${result.message}`;
    return '';
  }

  command(command: Command, shell: string[] | null, scope: Scope): Invocation['command'] {
    if ('script' in command) return { script: command.script, shell };
    return { argv: command.argv.map((word) => this.text(word, scope, 'run')) };
  }

  env(env: Stage['env'], scope: Scope): [string, string][] {
    return Object.entries(env).map(([name, template]) => [name, this.text(template, scope, `env.${name}`)]);
  }

  result<T>(value: T): Result<T> {
    return this.problem === undefined ? { ok: true, value } : { ok: false, message: this.problem };
  }
}

/** A command of the stage's present attempt, be it the work, its probe or a check. */
export function prepareJob(
  state: State,
  node: StageState,
  command: Command,
  timeoutMs: number | null,
): Result<Job> {
  const { stage, path } = node;
  const { number, position } = attemptOf(node);
  const lack = lackOfSecrets(state, node);
  if (lack) return { ok: false, message: lack };
  const invocation = invoke(state, node, command, {});
  if (!invocation.ok) return invocation;
  // The key must be the same in every attempt.
  const renderer = new Renderer(state.keyScheme === 1 ? undefined : withSortedKeys);
  const action = invoke(state, node, actionOf(stage), { attempt: 1, feedback: '' }, renderer);
  const key = action.ok ? idempotencyKey(state, node, action.value) : action;
  if (!key.ok) return { ok: false, message: `idempotency-key: ${key.message}` };
  const limit = Math.min(
    timeoutMs ?? Number.POSITIVE_INFINITY,
    Math.max(1, groupTimeLeftMs(state, node.list)),
  );
  const job: Job = {
    ...invocation.value,
    stage: path,
    attempt: number,
    position,
    timeoutMs: Number.isFinite(limit) ? limit : null,
    feedback: feedbackWithNotes(node),
    secrets: [state.plan, stage, ...ancestorsOf(node).map((outer) => outer.stage)].flatMap(
      ({ secrets }) => secrets,
    ),
    key: key.value,
  };
  return { ok: true, value: job };
}

function actionOf({ work }: Stage): Command {
  if (work?.kind === 'run') return work.command;
  return { argv: work?.kind === 'prompt' ? [work.text] : [] };
}

/** The job that starts an agent, for the stage's work or to judge it. */
export function prepareAgent(
  state: State,
  node: StageState,
  agent: Agent,
  timeoutMs: number | null,
): Result<Pick<Turn, 'job' | 'agent'>> {
  const job = prepareJob(state, node, { argv: agent.command }, timeoutMs);
  if (!job.ok) return job;
  const rendered = renderAgent(agent, stageScope(state, node));
  if (!rendered.ok) return rendered;
  const { env, settings } = rendered.value;
  return { ok: true, value: { job: { ...job.value, env: { ...job.value.env, ...env } }, agent: settings } };
}

export function renderAgent(
  { command, env, mcp, ...settings }: Agent,
  scope: Scope,
): Result<{ argv: string[]; env: Record<string, string>; settings: AgentSettings }> {
  const renderer = new Renderer();
  const map = (templates: Stage['env']): Record<string, string> =>
    Object.fromEntries(renderer.env(templates, scope));
  const servers = Object.entries(mcp).map(([name, server]) => {
    const text = (template: Template): string => renderer.text(template, scope, `mcp.${name}`);
    return [
      name,
      'url' in server
        ? { url: text(server.url), headers: map(server.headers) }
        : { command: server.command.map(text), env: map(server.env) },
    ];
  });
  return renderer.result({
    argv: command.map((word) => renderer.text(word, scope, 'command')),
    env: map(env),
    settings: { ...settings, mcp: Object.fromEntries(servers) },
  });
}

/** Each enclosing group's settings are evaluated for that group, and lie under those further in. */
function invoke(
  state: State,
  node: StageState,
  command: Command,
  fixed: Partial<Scope>,
  renderer = new Renderer(),
): Result<Invocation & Pick<Job, 'container'>> {
  const layers = [node, ...ancestorsOf(node)].map((layer) => ({
    stage: layer.stage,
    scope: { ...stageScope(state, layer), ...fixed },
  }));
  const nearest = (key: 'cwd' | 'container'): string | null => {
    const layer = layers.find(({ stage }) => stage[key]);
    return layer?.stage[key] ? renderer.text(layer.stage[key], layer.scope, key) : null;
  };
  return renderer.result({
    command: renderer.command(command, node.stage.shell, { ...gateScope(state, node), ...fixed }),
    env: Object.fromEntries(
      layers.toReversed().flatMap(({ stage, scope }) => renderer.env(stage.env, scope)),
    ),
    cwd: nearest('cwd') ?? '.',
    container: nearest('container'),
  });
}

export function lackOfSecrets(state: State, { stage }: StageState): string | undefined {
  const missing = stage.secrets.filter((name) => state.missingSecrets.includes(name));
  return missing.length > 0
    ? `Its secret ${missing.join(', ')} is not set. Set it in the environment, and resume.`
    : undefined;
}

/** A command that belongs to no stage. */
export function renderHook(
  command: Command,
  { env, shell }: Pick<Stage, 'env' | 'shell'>,
  scope: Scope,
): Result<Invocation> {
  const renderer = new Renderer();
  return renderer.result({
    command: renderer.command(command, shell, scope),
    env: Object.fromEntries(renderer.env(env, scope)),
    cwd: '.',
  });
}
