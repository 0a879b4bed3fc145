// The commands suggested after an outcome or an error, written so that they work when pasted into the user's shell.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import type { NextCommand } from '../../runtime/errors';
import { failedStages } from '../../runtime/reading/cautions';
import { locateStore } from '../../runtime/store/find-store';
import { isInside } from '../../runtime/store/run-location';
import type { Request, RunStatus, RunSummary, StageSummary, Verdict } from '../../runtime/summary';
import type { Context } from '../context';
import { dim, type Line, toned } from '../terminal/line';
import { escapeControls, withoutCiCommands } from '../terminal/safe-text';
import { failedRechecks, stoppedStage } from './stage';

const MOST_REQUESTS = 5;

const FOR_REQUEST: Record<Request['kind'], (target: string[], request: Request) => NextCommand[]> = {
  approval: (target) => [
    { args: ['approve', ...target], purpose: 'approve and continue' },
    { args: ['reject', ...target, '-m', 'what to change'], purpose: 'reject' },
  ],
  checks: (target) => [
    { args: ['approve', ...target], purpose: 'accept the change to the checks, and continue' },
    { args: ['reject', ...target, '-m', 'why not'], purpose: 'put the checks back, and fail the attempt' },
  ],
  question: (target, request) => [
    { args: ['answer', ...target, ...valueFlags(request)], purpose: 'answer and continue' },
  ],
  permission: (target) => [
    { args: ['approve', ...target], purpose: 'allow it once, and continue' },
    { args: ['reject', ...target, '-m', 'what to do instead'], purpose: 'refuse it, and continue' },
  ],
  'in-doubt': (target, request) => [
    { args: ['resolve', ...target, '--done', ...valueFlags(request)], purpose: 'go on, if it took effect' },
    { args: ['resolve', ...target, '--redo'], purpose: 'run it again, if it did not' },
  ],
};

function valueFlags({ fields = {} }: Request): string[] {
  return Object.entries(fields)
    .filter(([, field]) => field.default === undefined)
    .flatMap(([name]) => ['-i', `${name}=VALUE`]);
}

export function resumeCommand(run: RunSummary, purpose = 'continue'): NextCommand {
  return { args: ['resume', run.id], purpose };
}

/** A recheck gives no verdict if it cannot run, as when `isolation.setup` fails, whose log is no stage's. */
function afterRecheck(run: RunSummary, log: string, verdict: Verdict): NextCommand[] {
  return [
    { args: ['logs', run.id, ...(verdict === 'failed' ? ['--stage', log] : [])], purpose: 'read the output' },
    resumeCommand(run, `check again once ${verdict === 'failed' ? 'the files are' : 'it is'} fixed`),
    {
      args: ['resume', run.id, '--accept-changes'],
      purpose: 'go on after changing the pipeline, such as to "recheck: false" where this need not stay true',
    },
  ];
}

/** A loop that has come to its end with failed instances, and did not stop the run, was passed over. */
function hasFailedInstances({ stages }: RunSummary, stopped: StageSummary | undefined): boolean {
  return stages.some(
    ({ id, kind, status, finished }) =>
      kind === 'for-each' &&
      status === 'failed' &&
      finished !== null &&
      id !== stopped?.id &&
      !id.startsWith(`${stopped?.id}/`),
  );
}

function decisionCommands({ id, waiting }: RunSummary): NextCommand[] {
  return waiting
    .slice(0, MOST_REQUESTS)
    .flatMap((request) =>
      FOR_REQUEST[request.kind](waiting.length > 1 ? [id, '--request', request.id] : [id], request),
    );
}

const FOR_STATUS: Record<RunStatus, (run: RunSummary) => NextCommand[]> = {
  passed: (run) => [
    { args: ['logs', run.id], purpose: 'read its output' },
    ...(failedStages(run).length > 0
      ? [{ args: ['resume', run.id, '--failed'], purpose: 'redo only what failed' }]
      : []),
  ],
  running: (run) => [
    ...decisionCommands(run),
    { args: ['logs', run.id, '-f'], purpose: 'follow it' },
    { args: ['cancel', run.id], purpose: 'stop it' },
  ],
  failed: (run) => {
    const [recheck] = failedRechecks(run);
    if (recheck?.rechecked) return afterRecheck(run, recheck.rechecked.log, recheck.verdict);
    const stage = stoppedStage(run);
    return [
      { args: ['logs', run.id, ...(stage ? ['--stage', stage.id] : [])], purpose: 'read the output' },
      resumeCommand(run, 'continue once it is fixed'),
      ...(hasFailedInstances(run, stage)
        ? [{ args: ['resume', run.id, '--failed'], purpose: 'redo the instances that failed, too' }]
        : []),
    ];
  },
  waiting: decisionCommands,
  paused: (run) => [resumeCommand(run)],
  cancelled: (run) => [resumeCommand(run)],
  interrupted: (run) => [resumeCommand(run)],
};

/** Writes the command that brings back what a restore replaced. */
export type UndoCommand = (run: string, rescue: string) => string;

export function undoCommand(
  context: Context,
  location: () => RunLocation | undefined = () => undefined,
): UndoCommand {
  return (run, rescue) => `${commandPrefix(context, location())} rewind ${run} --to ${rescue}`;
}

/** Each command has a line to itself, so that the whole line can be copied. */
export function nextLines(context: Context, next: NextCommand[], run?: RunLocation): Line[] {
  if (next.length === 0) return [];
  const prefix = commandPrefix(context, run);
  return next.flatMap(({ args, purpose }) => {
    const remote = args.includes('--remote') ? [] : context.remoteFlags(args[0] ?? '');
    return commandLines(purpose, [prefix, ...[...args, ...remote].map(shellQuote)].join(' '));
  });
}

export function commandLines(purpose: string, ...commands: string[]): Line[] {
  return [[dim(`To ${purpose}:`)], ...commands.map((command): Line => ['  ', toned('cyan', command)])];
}

export function nextForRun(context: Context, run: RunSummary): Line[] {
  return nextLines(context, FOR_STATUS[run.status](run), run);
}

const WINDOWS = process.platform === 'win32';

/** What is needed to find a folder from which a command reaches a run. `dir` is in the run's store. */
export type RunLocation = Pick<RunSummary, 'dir' | 'pipeline' | 'workspace'>;

export function shellQuote(word: string): string {
  if (WINDOWS) return /^[\w+=:./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (withoutCiCommands(escapeControls(word)) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  // Printing would escape some of the word's characters, so it is written in bytes, as `$'…'`.
  const bytes = Buffer.from(word).toString('latin1');
  return `$'${bytes.replace(/[^\w ./-]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`)}'`;
}

/** npm puts `node_modules/.bin` on the PATH of its scripts, but the user's shell does not have it. */
export function isOnPath(name: string): boolean {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => folder !== '' && basename(folder) !== '.bin' && existsSync(join(folder, name)));
}

/** Shortens a path under the home folder to `~/…`, as that of the extension's copy of Pawl is long. */
function quotePath(path: string): string {
  const home = homedir() + sep;
  return !WINDOWS && isAbsolute(path) && home !== sep && path.startsWith(home)
    ? `~/${shellQuote(path.slice(home.length))}`
    : shellQuote(path);
}

/** The command for Node. Someone who has only the extension may have none but the editor's own. */
function node(): string {
  if (WINDOWS || isOnPath('node')) return 'node';
  return (process.versions.electron ? 'ELECTRON_RUN_AS_NODE=1 ' : '') + quotePath(process.execPath);
}

function program(context: Context): string {
  if (isOnPath('pawl')) return 'pawl';
  const script = context.path(process.argv[1] ?? '');
  return basename(script) === 'pawl' && script.includes(sep)
    ? quotePath(script)
    : `${node()} ${quotePath(script)}`;
}

/** The folder from which a command finds the run. With no run, the one in which this command works. */
function workingFolder(context: Context, run: RunLocation | undefined): string {
  const here = process.cwd();
  if (!run) return here;
  const findsRun = (folder: string | null): folder is string =>
    folder !== null && existsSync(folder) && isInside(locateStore(folder).dir, run.dir);
  return [context.shellFolder, here, dirname(run.pipeline), run.workspace].find(findsRun) ?? here;
}

/** All that comes before the name of a command. */
export function commandPrefix(context: Context, run?: RunLocation): string {
  const folder = workingFolder(context, run);
  const elsewhere = folder === context.shellFolder ? '' : ` -C ${shellQuote(context.path(folder))}`;
  // PAWL_STORE is repeated, since it may have been set for this one command only.
  const store =
    process.env.PAWL_STORE && !WINDOWS ? `PAWL_STORE=${shellQuote(locateStore(process.cwd()).dir)} ` : '';
  return store + program(context) + elsewhere;
}
