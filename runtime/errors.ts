// Every way that the runtime refuses or gives up, worded in one place.
import type { Difference } from './core/compare';
import type { Request, RunStatus } from './summary';

/** A `pawl` command that would help. */
export interface NextCommand {
  args: string[];
  purpose: string;
}

interface Wording {
  /** `refused` changed nothing. `busy` may work later. `store` is damage or a failed write. */
  kind: 'refused' | 'busy' | 'store';
  message: string;
  next?: NextCommand[];
}

export class PawlError extends Error {
  override readonly name = 'PawlError';
  readonly code: string;
  readonly kind: Wording['kind'];
  readonly next: NextCommand[];

  constructor(code: string, { kind, message, next = [] }: Wording) {
    super(message);
    this.code = code;
    this.kind = kind;
    this.next = next;
  }
}

const wordings = {
  'no-workspace': ({ path }: { path: string }) =>
    refused(`The workspace ${path} is not a folder. Create it, or correct "root" in the pipeline.`),

  'needs-checkpoints': ({ stage, key }: { stage: string; key: string }) =>
    refused(
      `Stage ${stage} uses "${key}", which needs file checkpoints, and the workspace is not in a git repository. ` +
        'Run "git init" there, or set "checkpoint: { files: snapshot }".',
    ),

  'protect-nested': ({ stage, glob, repository }: { stage: string; glob: string; repository: string }) =>
    refused(
      `Stage ${stage} protects "${glob}", which is inside the nested repository ${repository}. ` +
        'Checkpoints leave that out, so Pawl could not see a change there. Check it with a criterion instead.',
    ),

  'invalid-values': ({ messages }: { messages: string[] }) => refused(messages.join('\n')),

  'missing-secrets': ({ names }: { names: string[] }) =>
    refused(`The pipeline needs these secrets, which are not set in the environment:${bullets(names)}`),

  'start-hook-failed': ({ cause }: { cause: string }) => refused(`No stage was started. ${cause}`),

  'invalid-id': ({ id }: { id: string }) =>
    refused(
      `"${id}" cannot be a run's id, which also names a folder and a git branch. ` +
        'Use up to 64 letters and digits, with single ".", "_" or "-" between them.',
    ),

  'id-taken': ({ run }: { run: string }) =>
    refused(`There is already a run "${run}". Choose another id.`, [seeStatus(run)]),

  'other-pipeline': ({ run, file }: { run: string; file: string }) =>
    refused(`Run ${run} is a run of ${file}. Choose another id for this pipeline.`, [seeStatus(run)]),

  'other-inputs': ({ run, names }: { run: string; names: string[] }) =>
    refused(
      `Run ${run} was started with another value for ${names.join(', ')}, and a run keeps its inputs.`,
      [{ args: ['resume', run], purpose: 'go on with the inputs that it has' }],
    ),

  'unknown-stage': ({ stage, near }: { stage: string; near: string[] }) =>
    refused(`There is no stage "${stage}".${didYouMean(near)}`),

  'unknown-checkpoint': ({ run, id, near }: { run: string; id: string; near: string[] }) =>
    refused(`Run ${run} has no checkpoint "${id}".${didYouMean(near)}`, [
      { args: ['history', run], purpose: 'see its checkpoints' },
    ]),

  'not-reached': ({ run, stage }: { run: string; stage: string }) =>
    refused(`Run ${run} has not reached stage ${stage}, so there is nothing before it to go back to.`, [
      seeStatus(run),
    ]),

  'already-finished': ({ run, stage }: { run: string; stage: string }) =>
    refused(`Stage ${stage} of run ${run} has already finished, so the run cannot pause after it.`, [
      seeStatus(run),
    ]),

  'not-running': ({ run, status }: { run: string; status: RunStatus }) =>
    refused(`Run ${run} is not running, so there is nothing to pause. Its status is ${status}.`, [
      seeStatus(run),
    ]),

  'not-in-work': () =>
    refused("This works only inside a stage's work while it runs, and not in a check, a probe or a hook."),

  'no-runs': ({ folder }: { folder: string }) =>
    refused(`There is no run in ${folder} yet.`, [{ args: ['run'], purpose: 'start one' }]),

  'unknown-run': ({ id, near }: { id: string; near: string[] }) =>
    refused(`There is no run "${id}".${didYouMean(near)}`, [{ args: ['list'], purpose: 'see the runs' }]),

  'none-waiting': () =>
    refused('No run is waiting for a decision.', [{ args: ['list'], purpose: 'see the runs' }]),

  'several-waiting': ({ runs }: { runs: string[] }) =>
    refused(`${runs.length} runs are waiting, so name one:${bullets(runs)}`),

  'not-waiting': (at: { run: string; status: RunStatus; wanted: string; requests: Request[] }) =>
    refused(
      `Run ${at.run} is not waiting for ${at.wanted}. ` +
        (at.requests.length > 0
          ? `It is waiting for:${listRequests(at.requests)}`
          : `Its status is ${at.status}.`),
      [seeStatus(at.run)],
    ),

  'several-requests': ({ run, requests }: { run: string; requests: Request[] }) =>
    refused(
      `Run ${run} is waiting for ${requests.length} decisions, so name one with --stage or --request:` +
        listRequests(requests),
    ),

  'stale-request': ({ run, request, fate }: { run: string; request: string; fate: string }) =>
    refused(`Request ${request} of run ${run} ${fate}, so this decision was not recorded.`, [seeStatus(run)]),

  'own-run': ({ run }: { run: string }) =>
    refused(`A stage of run ${run} cannot decide for that run. A person must, from outside it.`),

  'already-ended': ({ run, status }: { run: string; status: RunStatus }) =>
    refused(`Run ${run} has ${status}, so there is nothing to stop.`),

  'files-changed': ({ run, paths, headMoved }: { run: string; paths: string[]; headMoved: boolean }) =>
    refused(
      [
        `Run ${run} must put its files back to a checkpoint before it goes on.`,
        ...(headMoved ? ["But git's head has moved since it stopped."] : []),
        ...(paths.length > 0 ? [`These files were changed after it stopped:${bullets(paths)}`] : []),
      ].join(' '),
      [
        {
          args: ['resume', run, '--restore'],
          purpose: 'put them back, keeping the present files as a rescue',
        },
        { args: ['resume', run, '--keep-files'], purpose: 'go on with the files as they are' },
      ],
    ),

  'plan-changed': ({ run, changes }: { run: string; changes: Difference[] }) =>
    refused(
      `The pipeline has changed since run ${run} took its plan:${bullets(changes.map(describeDifference))}`,
      [
        {
          args: ['resume', run, '--accept-changes'],
          purpose: 'use the new plan for every stage that has not passed',
        },
        { args: ['resume', run, '--pinned'], purpose: 'go on with the old plan' },
      ],
    ),

  'pipeline-invalid': ({ run, file }: { run: string; file: string }) =>
    refused(
      `${file} is missing or no longer compiles, so it cannot be compared with the plan of run ${run}.`,
      [
        { args: ['validate', file], purpose: 'see what is wrong' },
        { args: ['resume', run, '--pinned'], purpose: 'go on with the old plan' },
      ],
    ),

  'plan-unfit': ({ run, causes }: { run: string; causes: string[] }) =>
    refused(`The new plan cannot be applied to run ${run}:${bullets(causes)}`, [
      { args: ['resume', run, '--pinned'], purpose: 'go on with the old plan' },
      { args: ['run'], purpose: 'start a new run' },
    ]),

  'run-busy': ({ run }: { run: string }): Wording => ({
    kind: 'busy',
    message: `Another process is driving run ${run}.`,
    next: [seeStatus(run), { args: ['cancel', run], purpose: 'stop it' }],
  }),

  'workspace-busy': ({ workspace, run }: { workspace: string; run?: string }): Wording => ({
    kind: 'busy',
    message: `${run ? `Run ${run}` : 'Another run'} is working in ${workspace}. Wait until it comes to rest.`,
    next: run ? [seeStatus(run), { args: ['cancel', run], purpose: 'stop it' }] : [],
  }),

  'newer-format': ({ run, format, known }: { run: string; format: number; known: number }) =>
    refused(
      `Run ${run} is stored in format ${format}, and this Pawl reads up to ${known}. Upgrade Pawl to open it.`,
    ),

  'damaged-journal': (at: {
    run: string;
    file: string;
    line: number;
    offset: number;
    cause: string;
  }): Wording => ({
    kind: 'store',
    message: `Run ${at.run} is damaged at line ${at.line} (byte ${at.offset}) of ${at.file}: ${at.cause}.`,
  }),

  'disk-full': ({ path }: { path: string }): Wording => ({
    kind: 'store',
    message: `The disk that holds ${path} is full. Nothing that was recorded is lost: make room, and try again.`,
  }),

  'store-failed': ({ cause }: { cause: string }): Wording => ({ kind: 'store', message: cause }),
} satisfies Record<string, (detail: never) => Wording>;

type Wordings = typeof wordings;

export function problem<C extends keyof Wordings>(code: C, ...detail: Parameters<Wordings[C]>): PawlError {
  return new PawlError(code, (wordings[code] as (detail: unknown) => Wording)(detail[0]));
}

/** Words a failure of the disk, git or the lock. Anything else is a fault in Pawl, and stays as it is. */
export function storeError(error: unknown, path: string): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  const { code, syscall, diskFull } = error as NodeJS.ErrnoException & { diskFull?: boolean };
  if (diskFull || code === 'ENOSPC' || code === 'EDQUOT') return problem('disk-full', { path });
  if (syscall) return problem('store-failed', { cause: `Pawl cannot use ${path}: ${error.message}` });
  const worded = error.name === 'GitError' || error.name === 'LockError';
  return worded ? problem('store-failed', { cause: error.message }) : error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function refused(message: string, next?: NextCommand[]): Wording {
  return { kind: 'refused', message, next };
}

function didYouMean(near: string[]): string {
  return near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : '';
}

function seeStatus(run: string): NextCommand {
  return { args: ['status', run], purpose: 'see where it stands' };
}

function bullets(items: string[], most = 20): string {
  const shown = items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
  return shown.map((item) => `\n  ${item}`).join('');
}

function listRequests(requests: Request[]): string {
  return bullets(requests.map(({ id, kind, stage, message }) => `${id}, ${kind} in ${stage}: ${message}`));
}

function describeDifference({ stage, change }: Difference): string {
  const subject = stage === null ? 'the pipeline' : `stage ${stage}`;
  return typeof change === 'string'
    ? `${subject} was ${change}`
    : `${subject} changed its ${change.join(', ')}`;
}
