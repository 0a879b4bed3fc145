import { renderText } from '../../compiler/expressions/evaluate';
import type { Command, Template } from '../../compiler/plan';
import type { Result } from '../../compiler/result';
import type { Job } from './actions';
import { attemptFolder } from './folders';
import { stageScope } from './scope';
import { attemptOf, type StageState, type State } from './state';

/** Fills in a command of the stage's present attempt, be it the work or a check. */
export function prepareJob(
  state: State,
  node: StageState,
  command: Command,
  timeoutMs: number | null,
): Result<Job> {
  const { stage, path } = node;
  const { number, position, feedback } = attemptOf(node);
  const scope = stageScope(state, node);
  let problem: string | undefined;
  const text = (template: Template, where: string): string => {
    const result = renderText(template, scope);
    if (result.ok) return result.value;
    problem ??= `${where}: ${result.message}`;
    return '';
  };
  const job: Job = {
    run: state.id,
    stage: path,
    attempt: number,
    dir: attemptFolder(state.dir, path, position),
    command:
      'script' in command
        ? { script: command.script, shell: stage.shell }
        : { argv: command.argv.map((word) => text(word, 'run')) },
    env: Object.fromEntries(
      Object.entries(stage.env).map(([name, value]) => [name, text(value, `env.${name}`)]),
    ),
    cwd: stage.cwd ? text(stage.cwd, 'cwd') : '.',
    timeoutMs,
    feedback,
  };
  return problem === undefined ? { ok: true, value: job } : { ok: false, message: problem };
}
