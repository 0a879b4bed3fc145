// Has the command line move a run on, settles any choice that it needs, and says how that ended.
import type { RequestTarget, RunSummary, RunTarget } from '../server/protocol';
import { type Choices, settle } from './choices';
import type { Context } from './context';
import { announce, button, showOutput } from './outcome';
import { busy, notify } from './prompts';

export interface Invocation {
  /** The pipeline's name. */
  name: string;
  cwd: string;
  command: string;
  flags?: string[];
  /** A pipeline's file or a run's id. */
  subject: string;
}

interface Refusal {
  error: { code: string; message: string };
}

export async function drive(context: Context, invocation: Invocation, choices: Choices = {}): Promise<void> {
  const { name, cwd, command, flags = [], subject } = invocation;
  const exit = await busy(
    `Pawl: ${name}`,
    context.cli.start(cwd, [command, '--json', ...flags, ...Object.values(choices), '--', subject]),
  );
  const reply = parse(exit.stdout);
  const output = { 'Show Output': () => showOutput(context, exit.stderr) };

  if (!reply) {
    const how = exit.code === null ? 'was killed' : `ended unexpectedly, with exit code ${exit.code}`;
    return notify('warning', `${name}: the run's process ${how}.`, {
      Resume: button('pawl.resume'),
      ...output,
    });
  }
  if (!('error' in reply)) return announce(reply, output);

  const { code, message } = reply.error;
  const asking = settle(code, message);
  if (!asking) return notify('error', message, output);
  const chosen = await asking;
  if (chosen) await drive(context, invocation, { ...choices, ...chosen });
}

function parse(stdout: string): RunSummary | Refusal | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

/** Drives a command whose subject is a run, and perhaps one of its requests. */
export async function driveRun(
  context: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
): Promise<void> {
  const { id, name } = target.run;
  const cwd = await context.server.ask('pawl/runFolder', target);
  const request = 'request' in target ? ['--request', target.request.id] : [];
  return drive(context, { name, cwd, command, flags: [...request, ...flags], subject: id });
}
