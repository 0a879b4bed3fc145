// Has the command line do one thing, and settles any choice that it needs.
import type { RequestTarget, RunTarget } from '../server/protocol';
import { type Choices, settle } from './choices';
import type { Context } from './context';
import { showOutput } from './outcome';
import { type Buttons, busy, notify } from './prompts';

export interface Invocation {
  /** What the person is told is at work, such as the pipeline's name. */
  name: string;
  cwd: string;
  command: string;
  flags?: string[];
  /** Such as a pipeline's file or a run's id. */
  subjects: string[];
  /** What to offer if the process dies. */
  recovery?: Buttons;
}

interface Refusal {
  error: { code: string; message: string };
}

/** The command's JSON, and a button for the rest of its output. Nothing if it failed, which the person has been told. */
export async function call<Reply extends object>(
  context: Context,
  invocation: Invocation,
  choices: Choices = {},
): Promise<{ reply: Reply; output: Buttons } | undefined> {
  const { name, cwd, command, flags = [], subjects, recovery } = invocation;
  const exit = await busy(
    `Pawl: ${name}`,
    context.cli.start(cwd, [command, '--json', ...flags, ...Object.values(choices), '--', ...subjects]),
  );
  const reply = parse<Reply | Refusal>(exit.stdout);
  const output = { 'Show Output': () => showOutput(context, exit.stderr) };

  if (!reply) {
    const how = exit.code === null ? 'was killed' : `ended unexpectedly, with exit code ${exit.code}`;
    return void notify('warning', `${name}: Pawl's process ${how}.`, { ...recovery, ...output });
  }
  if (!('error' in reply)) return { reply, output };

  const { code, message } = reply.error;
  const asking = settle(code, message);
  if (!asking) return void notify('error', message, output);
  const chosen = await asking;
  return chosen && call(context, invocation, { ...choices, ...chosen });
}

function parse<Reply>(stdout: string): Reply | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

/** A command whose subject is a run, and perhaps one of its requests. */
export async function onRun(
  { server }: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
): Promise<Invocation> {
  const { id, name } = target.run;
  const cwd = await server.ask('pawl/runFolder', target);
  const request = 'request' in target ? ['--request', target.request.id] : [];
  return { name, cwd, command, flags: [...request, ...flags], subjects: [id] };
}
