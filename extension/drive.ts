// Has the command line move a run on, settles any choice that it needs, and says how that ended.
import type { RequestTarget, RunSummary, RunTarget } from '../server/protocol';
import type { Context } from './context';
import { announce, showOutput } from './outcome';
import { busy, decide, notify } from './prompts';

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

/** Refusals that a flag settles: the question, and the flag behind each button. */
const CHOICES: Record<string, { question: string; flags: Record<string, string> }> = {
  'files-changed': {
    question: 'Files have changed since the run stopped.',
    flags: { 'Keep My Files': '--keep-files', 'Restore the Checkpoint': '--restore' },
  },
  'plan-changed': {
    question: 'The pipeline has changed since the run started.',
    flags: { 'Use the New Pipeline': '--accept-changes', 'Keep the Old Plan': '--pinned' },
  },
};

export async function drive(context: Context, invocation: Invocation): Promise<void> {
  const { name, cwd, command, flags = [], subject } = invocation;
  const exit = await busy(
    `Pawl: ${name}`,
    context.cli.start(cwd, [command, '--json', ...flags, '--', subject]),
  );
  const reply = parse(exit.stdout);
  const output = { 'Show Output': () => showOutput(context, exit.stderr) };

  if (!reply) {
    const how = exit.code === null ? 'was killed' : `ended unexpectedly, with exit code ${exit.code}`;
    return notify('warning', `${name}: the run's process ${how}. Use Pawl: Resume Run to go on.`, output);
  }
  if (!('error' in reply)) return announce(reply, output);

  const { code, message } = reply.error;
  const choice = CHOICES[code];
  if (!choice) return notify('error', message, exit.stderr.trim() ? output : {});
  const button = await decide(choice.question, message, Object.keys(choice.flags));
  const flag = button && choice.flags[button];
  if (flag) await drive(context, { ...invocation, flags: [...flags, flag] });
}

function parse(stdout: string): RunSummary | Refusal | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

/** Drives a command whose subject is a run, and perhaps one of its requests. */
export function driveRun(
  context: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
): Promise<void> {
  const { id, name, workspace } = target.run;
  const request = 'request' in target ? ['--request', target.request.id] : [];
  return drive(context, { name, cwd: workspace, command, flags: [...request, ...flags], subject: id });
}
