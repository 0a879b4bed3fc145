// What a person can do with a run now. Lenses, views and the palette all ask here, so they agree.
import { holdsStages, isProcess, startsProcess } from '../../compiler/kinds';
import type { LoadedRun } from '../../runtime/reading/detail';
import type { Action, Offer, Request, RunCommand, RunDetail, RunTarget, StageSummary } from '../protocol';
import type { Listed } from './runs';

type Verb = Omit<Action, 'target'>;

const isLive = ({ summary }: LoadedRun): boolean => summary.status === 'running';
const hasBegun = ({ summary }: LoadedRun): boolean => summary.stages.some(({ attempts }) => attempts > 0);

/** A run with open requests is continued by deciding them, not by Resume. */
export function canResume({ summary: { status, waiting } }: LoadedRun): boolean {
  return status === 'waiting' ? waiting.length === 0 : status !== 'passed' && status !== 'running';
}

/** A stage that has come to an end can be done again, unless the run must first settle an effect. */
function canRedo(run: LoadedRun, { status }: StageSummary): boolean {
  return isSettled(run) && (status === 'passed' || status === 'failed');
}

function isSettled(run: LoadedRun): boolean {
  return !isLive(run) && run.summary.waiting.every(({ kind }) => kind !== 'in-doubt');
}

function canTell(run: LoadedRun, { id }: StageSummary): boolean {
  return isLive(run) && run.takesMessage(id);
}

const ON_RUN: (Verb & { applies(run: LoadedRun): boolean })[] = [
  { command: 'pawl.resume', title: 'Resume', applies: canResume },
  {
    command: 'pawl.redoFailed',
    title: 'Redo Failed',
    applies: (run) => isSettled(run) && run.passedOver.length > 0,
  },
  {
    command: 'pawl.redo',
    title: 'Redo Stage',
    applies: (run) => run.summary.stages.some((each) => canRedo(run, each)),
  },
  {
    command: 'pawl.tell',
    title: 'Tell Agent',
    applies: (run) => run.summary.stages.some((each) => canTell(run, each)),
  },
  { command: 'pawl.pause', title: 'Pause', applies: (run) => isLive(run) && !run.summary.stopping },
  {
    command: 'pawl.cancel',
    title: 'Cancel',
    applies: (run) => (isLive(run) && run.summary.stopping !== 'cancel') || run.summary.status === 'waiting',
  },
  { command: 'pawl.logs', title: 'Logs', applies: hasBegun },
  { command: 'pawl.diff', title: 'Diff', applies: (run) => run.changedFiles() },
  { command: 'pawl.report', title: 'Report', applies: hasBegun },
  { command: 'pawl.rewind', title: 'Rewind', applies: (run) => hasBegun(run) && !isLive(run) },
  { command: 'pawl.fork', title: 'Fork', applies: (run) => hasBegun(run) && run.hasFiles && !isLive(run) },
  {
    command: 'pawl.merge',
    title: 'Merge Branch',
    applies: ({ summary }) => summary.place?.merge?.state === 'unmerged',
  },
  {
    command: 'pawl.openWorktree',
    title: 'Open Worktree',
    applies: ({ summary }) => summary.place?.kind === 'worktree',
  },
  {
    command: 'pawl.copyDescription',
    title: 'Copy Description',
    applies: (run) => hasBegun(run) && !isLive(run),
  },
  { command: 'pawl.export', title: 'Export', applies: (run) => !isLive(run) },
  { command: 'pawl.remove', title: 'Remove', applies: (run) => !isLive(run) },
];

/** The actions on a stage that has begun. */
const ON_STAGE: (Verb & { applies(run: LoadedRun, stage: StageSummary): boolean })[] = [
  { command: 'pawl.tell', title: 'Tell agent', applies: canTell },
  {
    command: 'pawl.logs',
    title: 'Logs',
    applies: (_run, { kind, criteria }) =>
      isProcess(kind) || holdsStages(kind) || criteria.some(({ evidence }) => startsProcess(evidence)),
  },
  { command: 'pawl.diff', title: 'Diff', applies: (run, { id }) => run.changedFiles(id) },
  { command: 'pawl.redo', title: 'Redo', applies: canRedo },
  { command: 'pawl.rewind', title: 'Rewind to here', applies: (run) => !isLive(run) },
  { command: 'pawl.fork', title: 'Fork from here', applies: (run) => run.hasFiles && !isLive(run) },
];

const ON_APPROVAL: Verb[] = [
  { command: 'pawl.review', title: 'Review' },
  { command: 'pawl.approve', title: 'Approve' },
  { command: 'pawl.reject', title: 'Reject' },
];

const ON_REQUEST: Record<Request['kind'], Verb[]> = {
  approval: ON_APPROVAL,
  checks: ON_APPROVAL,
  permission: [
    { command: 'pawl.approve', title: 'Allow' },
    { command: 'pawl.reject', title: 'Refuse' },
  ],
  question: [{ command: 'pawl.answer', title: 'Answer' }],
  'in-doubt': [{ command: 'pawl.resolve', title: 'Resolve' }],
};

/** Beside its decisions and Resume Here, a run on another machine can only be looked at. */
const LOOKING: RunCommand[] = ['pawl.logs', 'pawl.diff', 'pawl.report', 'pawl.copyDescription'];
const RESUME_HERE: Verb = { command: 'pawl.resume', title: 'Resume Here' };

export const isRemote = ({ summary }: LoadedRun): boolean => summary.place?.kind === 'remote';
const reaches = (run: LoadedRun, command: RunCommand): boolean => !isRemote(run) || LOOKING.includes(command);

/** The actions on a run's waiting requests, and then those on the whole run. */
export function actionsOf(reading: LoadedRun): Action[] {
  const target = targetOf(reading.summary);
  return [
    ...reading.summary.waiting.flatMap((request) => decisionsOn(reading, request)),
    ...(isRemote(reading) && (isLive(reading) || canResume(reading)) ? [{ ...RESUME_HERE, target }] : []),
    ...ON_RUN.filter(({ command, applies }) => reaches(reading, command) && applies(reading)).map(
      ({ command, title }) => ({ command, title, target }),
    ),
  ];
}

export function actionsOn(reading: LoadedRun, stage: StageSummary): Action[] {
  const request = reading.summary.waiting.find((each) => each.stage === stage.id);
  const target = { ...targetOf(reading.summary), stage: stage.id };
  const verbs = stage.attempts > 0 ? ON_STAGE.filter(({ applies }) => applies(reading, stage)) : [];
  return [
    ...(request ? decisionsOn(reading, request) : []),
    ...verbs
      .filter(({ command }) => reaches(reading, command))
      .map(({ command, title }) => ({ command, title, target })),
  ];
}

/** The commands on a stage, with `resumeTo` for one that has not begun. */
export function commandsOn(reading: LoadedRun, stage: StageSummary): RunCommand[] {
  const commands = actionsOn(reading, stage).map(({ command }) => command);
  return stage.status === 'pending' && canResume(reading) ? [...commands, 'pawl.resumeTo'] : commands;
}

export function commandsAt(
  reading: LoadedRun,
  { kind, name }: RunDetail['checkpoints'][number],
): RunCommand[] {
  const commands: RunCommand[] = reading.hasFiles && kind !== 'start' ? ['pawl.diff'] : [];
  if (isRemote(reading)) return commands;
  // A rewind is undone by another, and a removed worktree has no place for its files.
  if (kind === 'rescue' && name !== 'rewind' && name !== 'worktree') commands.push('pawl.undoRestore');
  if (isLive(reading)) return commands;
  return reading.hasFiles ? [...commands, 'pawl.rewind', 'pawl.fork'] : ['pawl.rewind'];
}

function decisionsOn({ summary, hasFiles }: LoadedRun, request: Request): Action[] {
  const target = { ...targetOf(summary), stage: request.stage, request };
  return ON_REQUEST[request.kind]
    .filter(({ command }) => hasFiles || command !== 'pawl.review')
    .map((verb) => ({ ...verb, target }));
}

export function targetOf(summary: LoadedRun['summary']): RunTarget {
  const { id, name, status, pipeline, workspace, dir, started, place } = summary;
  return { run: { id, name, status, pipeline, workspace, dir, started, place } };
}

interface History {
  uri: string;
  /** Newest first. */
  runs: Listed[];
  /** The folder of the latest run on the pipeline's own files. */
  here: string | undefined;
}

/** What a command from the palette could apply to. */
export function offers(command: RunCommand, histories: History[]): Offer[] {
  return histories
    .flatMap(({ uri, runs, here = runs[0]?.dir }) =>
      runs.flatMap((listed) =>
        (listed.kind === 'run' ? actionsOf(listed.run) : [])
          .filter((action) => action.command === command)
          .map(({ target }) => ({ uri, target, latest: listed.dir === here })),
      ),
    )
    .sort((a, b) => b.target.run.started.localeCompare(a.target.run.started));
}
