// Runs one command of the command line. If it refuses for want of a flag, asks the user and runs it again.
import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { RequestTarget, RunSummary, RunTarget } from '../server/protocol';
import { parseReply } from './cli';
import type { Context } from './context';
import type { Driver } from './notices/told';
import { aboutRun } from './notices/wording';
import { button, hasEnded, notifyOutcome, showOutput } from './outcome';
import { type Buttons, notify, showDialog, withProgress } from './prompts';
import { askToTakeOver, flagsToGoOn } from './remote/going-on';
import { remoteFlags } from './remote/setting';
import { formatTime } from './text';

export interface Invocation {
  /** The subject of progress and error messages, such as the pipeline's name. */
  name: string;
  cwd: string;
  command: string;
  flags?: string[];
  /** The positional arguments, such as a pipeline's file or a run's id. */
  subjects: string[];
  /** What to do about a refusal, by its code, in place of showing it. */
  refusals?: Record<string, () => void>;
  /** The run that it is about, which every message then names. */
  run?: RunTarget['run'];
  /** Tells of the process's death, in place of the plain notification. */
  died?: (message: string, output: Buttons) => Promise<void>;
}

/** Returns the command's JSON, and a button for its other output. On failure, notifies and returns undefined. */
export async function call<Reply extends object>(
  context: Context,
  invocation: Invocation,
  choices: Choices = {},
): Promise<{ reply: Reply; output: Buttons; stderr: string } | undefined> {
  const { name, cwd, command, flags = [], subjects, run, died } = invocation;
  const named = (message: string): string => (run ? aboutRun(run, message) : message);
  const exit = await withProgress(
    `Pawl: ${name}`,
    context.cli.start(cwd, [command, '--json', ...flags, ...Object.values(choices), '--', ...subjects]),
  );
  const reply = parseReply<Reply>(exit.stdout);
  const output = { 'Show Output': () => showOutput(context, exit.stderr) };

  if (!reply) {
    const how = exit.code === null ? 'was killed' : `ended unexpectedly, with exit code ${exit.code}`;
    const message = `${name}: Pawl's process ${how}.`;
    return void (await (died ? died(message, output) : notify('warning', named(message), output)));
  }
  if (!('error' in reply)) return { reply, output, stderr: exit.stderr };

  const { code, message } = reply.error;
  const handle = invocation.refusals?.[code];
  if (handle) return void handle();
  const asking = askForFlags(code, message) ?? askToTakeOver(command, code, message);
  if (!asking) return void notify('error', named(message), output);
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
  const request =
    'request' in target ? ['--request', [target.request.id, target.reviewed ?? []].flat().join('@')] : [];
  return {
    name,
    cwd,
    command,
    flags: [...request, ...remoteFlags(target.run), ...flags],
    subjects: [id],
    run: target.run,
  };
}

export interface Choices {
  files?: '--keep-files' | '--restore';
  plan?: '--accept-changes' | '--pinned';
  tasks?: '--all';
  owner?: '--take-over';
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

/** Fires when a command of this window has driven a run as far as it goes, with what the command printed. */
export const driven = new vscode.EventEmitter<RunTarget & { stderr: string }>();

/** Continues a run, or starts one in its pipeline's folder, and notifies the user of the outcome. */
export async function drive(context: Context, invocation: Invocation): Promise<void> {
  const { server, told } = context;
  const { run, cwd, subjects } = invocation;
  const driver: Driver = run
    ? { run }
    : {
        starts: {
          pipeline: join(realpathSync(cwd), basename(subjects[0] ?? '')),
          since: new Date().toISOString(),
        },
      };

  async function died(message: string, output: Buttons): Promise<void> {
    const standing = driver.run && (await server.ask('pawl/standing', { run: driver.run }));
    if (!standing) return notify('warning', message, output);
    const { summary: run, takenUp } = standing;
    told.add({ ...run, status: 'interrupted' }, takenUp);
    notify('warning', aboutRun(run, message), { Resume: button('pawl.resume', { run }), ...output });
  }

  told.drivers.add(driver);
  try {
    const done = await call<RunSummary>(context, { ...invocation, died });
    if (done) driven.fire({ run: done.reply, stderr: done.stderr });
    const standing = done && hasEnded(done.reply) && (await server.ask('pawl/standing', { run: done.reply }));
    // A run that is cancelled ends two commands: the one that drove it, and Cancel.
    if (standing && told.add(done.reply, standing.takenUp))
      notifyOutcome({ ...done.reply, place: standing.summary.place }, done.output, standing.commands);
  } finally {
    told.drivers.delete(driver);
  }
}

export async function driveRun(
  context: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
  refusals?: Invocation['refusals'],
): Promise<void> {
  const remote = await flagsToGoOn(command, target);
  if (remote && (command === 'cancel' || (await mayGoOn(context, target))))
    await drive(context, { ...(await onRun(context, command, target, [...flags, ...remote])), refusals });
}

/** Asks first if another run has worked on the same files since this one stopped. */
async function mayGoOn({ server }: Context, { run }: RunTarget): Promise<boolean> {
  const newer = (await server.ask('pawl/superseder', { run }))?.run;
  if (!newer) return true;
  const detail =
    `Run ${newer.id} of ${newer.name}, started ${formatTime(newer.started)}, has worked in the same folder since. ` +
    `If run ${run.id} goes on, it may write over that newer work.`;
  return (
    (await showDialog(`Go on with run ${run.id}, over newer files?`, detail, ['Go On Anyway'])) !== undefined
  );
}
