// Runs one command of the command line. If it refuses for want of a flag, asks the user and runs it again.
import type { RequestTarget, RunSummary, RunTarget } from '../server/protocol';
import { parseReply } from './cli';
import type { Context } from './context';
import { button, notifyOutcome, showOutput } from './outcome';
import { type Buttons, notify, showDialog, withProgress } from './prompts';

export interface Invocation {
  /** The subject of progress and error messages, such as the pipeline's name. */
  name: string;
  cwd: string;
  command: string;
  flags?: string[];
  /** The positional arguments, such as a pipeline's file or a run's id. */
  subjects: string[];
  /** The buttons to offer if the process dies. */
  recovery?: Buttons;
}

/** Returns the command's JSON, and a button for its other output. On failure, notifies and returns undefined. */
export async function call<Reply extends object>(
  context: Context,
  invocation: Invocation,
  choices: Choices = {},
): Promise<{ reply: Reply; output: Buttons } | undefined> {
  const { name, cwd, command, flags = [], subjects, recovery } = invocation;
  const exit = await withProgress(
    `Pawl: ${name}`,
    context.cli.start(cwd, [command, '--json', ...flags, ...Object.values(choices), '--', ...subjects]),
  );
  const reply = parseReply<Reply>(exit.stdout);
  const output = { 'Show Output': () => showOutput(context, exit.stderr) };

  if (!reply) {
    const how = exit.code === null ? 'was killed' : `ended unexpectedly, with exit code ${exit.code}`;
    return void notify('warning', `${name}: Pawl's process ${how}.`, { ...recovery, ...output });
  }
  if (!('error' in reply)) return { reply, output };

  const { code, message } = reply.error;
  const asking = askForFlags(code, message);
  if (!asking) return void notify('error', message, output);
  const chosen = await asking;
  return chosen && call(context, invocation, { ...choices, ...chosen });
}

/** The invocation of a command on a run, and perhaps on one of its requests. */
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

export interface Choices {
  files?: '--keep-files' | '--restore';
  plan?: '--accept-changes' | '--pinned';
  tasks?: '--all';
}

const OLD_PLAN: Record<string, Choices> = { 'Keep the Old Plan': { plan: '--pinned' } };

/** The dialog for each refusal that a flag can resolve, by its code. */
const DIALOGS: Record<string, { title: string; buttons: Record<string, Choices> }> = {
  'files-changed': {
    title: 'Go on with which files?',
    buttons: { 'Keep My Files': { files: '--keep-files' }, 'Restore the Checkpoint': { files: '--restore' } },
  },
  'would-discard': {
    title: 'Undo these changes too?',
    buttons: { 'Restore Anyway': { files: '--restore' } },
  },
  'plan-changed': {
    title: 'Go on with which pipeline?',
    buttons: { 'Use the New Pipeline': { plan: '--accept-changes' }, ...OLD_PLAN },
  },
  'pipeline-broken': { title: 'Go on with the plan that the run has?', buttons: OLD_PLAN },
  'plan-unfit': { title: 'Go on with the plan that the run has?', buttons: OLD_PLAN },
  'all-ticked': {
    title: 'Import the tasks that are done?',
    buttons: { 'Import Them All': { tasks: '--all' } },
  },
};

/** Asks which flag to add after a refusal. Null if none would help, and undefined if the user backs out. */
function askForFlags(code: string, message: string): Thenable<Choices | undefined> | null {
  const dialog = DIALOGS[code];
  if (!dialog) return null;
  const { title, buttons } = dialog;
  return showDialog(title, message, Object.keys(buttons)).then((button) =>
    button ? buttons[button] : undefined,
  );
}

/** Starts or continues a run, and notifies the user of the outcome. */
export async function drive(context: Context, invocation: Invocation): Promise<void> {
  const done = await call<RunSummary>(context, {
    ...invocation,
    recovery: { Resume: button('pawl.resume') },
  });
  if (done) notifyOutcome(done.reply, done.output);
}

export async function driveRun(
  context: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
): Promise<void> {
  return drive(context, await onRun(context, command, target, flags));
}
