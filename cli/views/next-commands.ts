// The commands suggested after an outcome or an error.
import type { NextCommand } from '../../runtime/errors';
import type { Request, RunStatus, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { dim, type Line, toned } from '../terminal/line';
import { commandPrefix, type RunLocation, shellQuote } from './shell-command';
import { stoppedStage } from './stage';

const MOST_REQUESTS = 5;

const FOR_REQUEST: Record<Request['kind'], (target: string[], request: Request) => NextCommand[]> = {
  approval: (target) => [
    { args: ['approve', ...target], purpose: 'approve and continue' },
    { args: ['reject', ...target, '-m', 'what to change'], purpose: 'reject' },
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

const FOR_STATUS: Record<RunStatus, (run: RunSummary) => NextCommand[]> = {
  passed: (run) => [{ args: ['logs', run.id], purpose: 'read its output' }],
  running: (run) => [
    { args: ['logs', run.id, '-f'], purpose: 'follow it' },
    { args: ['cancel', run.id], purpose: 'stop it' },
  ],
  failed: (run) => {
    const stage = stoppedStage(run);
    return [
      { args: ['logs', run.id, ...(stage ? ['--stage', stage.id] : [])], purpose: 'read the output' },
      resumeCommand(run, 'continue once it is fixed'),
    ];
  },
  waiting: (run) =>
    run.waiting
      .slice(0, MOST_REQUESTS)
      .flatMap((request) =>
        FOR_REQUEST[request.kind](
          run.waiting.length > 1 ? [run.id, '--request', request.id] : [run.id],
          request,
        ),
      ),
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
  return next.flatMap(({ args, purpose }) => [
    [dim(`To ${purpose}:`)],
    ['  ', toned('cyan', [prefix, ...args.map(shellQuote)].join(' '))],
  ]);
}

export function nextForRun(context: Context, run: RunSummary): Line[] {
  return nextLines(context, FOR_STATUS[run.status](run), run);
}
