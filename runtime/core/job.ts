// Fills in the commands that a run starts.
import { renderText, type Scope } from '../../compiler/expressions/evaluate';
import type { Command, Stage, Template } from '../../compiler/plan';
import type { Result } from '../../compiler/result';
import type { Invocation, Job } from './actions';
import { idempotencyKey } from './effects';
import { attemptFolder } from './folders';
import { stageScope } from './scope';
import { attemptOf, type StageState, type State } from './state';

/** A command of the stage's present attempt, be it the work, its probe or a check. */
export function prepareJob(
  state: State,
  node: StageState,
  command: Command,
  timeoutMs: number | null,
): Result<Job> {
  const { stage, path } = node;
  const { number, position, feedback } = attemptOf(node);
  const lack = lackOfSecrets(state, node);
  if (lack) return { ok: false, message: lack };
  const scope = stageScope(state, node);
  const invocation = render(command, stage, scope);
  if (!invocation.ok) return invocation;
  // The key must be the same in every attempt.
  const work = stage.work?.kind === 'run' ? stage.work.command : { argv: [] };
  const action = render(work, stage, { ...scope, attempt: 1, feedback: '' });
  const key = action.ok ? idempotencyKey(state, node, action.value) : action;
  if (!key.ok) return { ok: false, message: `idempotency-key: ${key.message}` };
  const dir = attemptFolder(state.dir, path, position);
  const job = { stage: path, attempt: number, dir, timeoutMs, feedback, key: key.value };
  return { ok: true, value: { ...invocation.value, ...job } };
}

export function lackOfSecrets(state: State, { stage }: StageState): string | undefined {
  const missing = stage.secrets.filter((name) => state.missingSecrets.includes(name));
  return missing.length > 0
    ? `Its secret ${missing.join(', ')} is not set. Set it in the environment, and resume.`
    : undefined;
}

export function render(
  command: Command,
  { env, shell, cwd }: Pick<Stage, 'env' | 'shell' | 'cwd'>,
  scope: Scope,
): Result<Invocation> {
  let problem: string | undefined;
  const text = (template: Template, where: string): string => {
    const result = renderText(template, scope);
    if (result.ok) return result.value;
    problem ??= `${where}: ${result.message}`;
    return '';
  };
  const value: Invocation = {
    command:
      'script' in command
        ? { script: command.script, shell }
        : { argv: command.argv.map((word) => text(word, 'run')) },
    env: Object.fromEntries(
      Object.entries(env).map(([name, template]) => [name, text(template, `env.${name}`)]),
    ),
    cwd: cwd ? text(cwd, 'cwd') : '.',
  };
  return problem === undefined ? { ok: true, value } : { ok: false, message: problem };
}
