// What a person must choose before a run goes on.
import type { Difference } from '../summary';
import { bullets, refused, seeStatus, type Topic } from './wording';

export interface FilesChanged {
  run: string;
  paths: string[];
  headMoved: boolean;
  /** Whether the changes of finished stages are gone, where no decision is being made about them. */
  gone?: boolean;
  /** What stands in the way of a decision, if it is one that is refused. */
  decision?: { stage: string; gone: boolean; discarded: boolean };
}

export const resuming = {
  'files-changed': ({ run, paths, headMoved, gone, decision }: FilesChanged) =>
    decision
      ? refused(
          [
            `The files are no longer those that stage ${decision.stage} of run ${run} asked about.`,
            ...(decision.gone ? ["The run's changes are gone."] : []),
            ...(headMoved ? ["Git's head has moved."] : []),
            ...(decision.discarded
              ? ['A rejection would put back files that you have edited, or that another run has.']
              : []),
            `These differ:${bullets(paths)}\nPut them back, or repeat the command with --restore to have Pawl do that, keeping the present files as a rescue.`,
            'To go on with the files as they are, repeat it with --keep-files.',
          ].join(' '),
        )
      : refused(
          [
            gone
              ? `Run ${run} will not repeat the work that it has finished, and that work's changes are gone.`
              : `Run ${run} must put its files back to a checkpoint before it goes on.`,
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
  'files-unseen': ({ run, stage, edited }: { run: string; stage: string; edited: string[] }) =>
    refused(
      `The files of stage ${stage} of run ${run} are not those that were reviewed, so nothing was approved.${
        edited.length > 0 ? ` Edited while the run waited:${bullets(edited)}` : ''
      }`,
      [{ args: ['status', run], purpose: 'see the files as they are now' }],
    ),
  'would-discard': ({
    doing,
    paths,
    stage,
    deciding,
  }: {
    doing: string;
    paths: string[];
    stage: string | null;
    deciding?: boolean;
  }) => {
    const where = stage === null ? '' : ` in the worktree of stage ${stage}`;
    const fix =
      'Move them elsewhere, or repeat the command with --restore, which keeps the present files as a rescue.';
    const alone = deciding
      ? '\nThe decision was not recorded. With --no-resume it is, and no file here is touched.'
      : '';
    return refused(
      `${doing} would undo changes that a person or another run made${where}:${bullets(paths)}\n${fix}${alone}`,
    );
  },
  'restore-while-running': ({ run }: { run: string }) =>
    refused(`Run ${run} is running, so --restore cannot put its files back. The decision was not recorded.`, [
      { args: ['pause', run], purpose: 'stop it, and then decide again' },
    ]),

  'nothing-failed': ({ run, stopped }: { run: string; stopped?: string }) =>
    refused(
      `No stage of run ${run} failed under "on-fail: continue", so --failed has nothing to redo.`,
      stopped
        ? [{ args: ['resume', run], purpose: `try ${stopped} again, which stopped the run` }]
        : [seeStatus(run)],
    ),

  'nothing-to-redo': ({ run, stage, skipped }: { run: string; stage: string; skipped: boolean }) =>
    refused(
      skipped
        ? `Stage ${stage} of run ${run} was skipped by its "if", so it has no work to redo. Redo a stage that it needs, and its "if" is looked at again.`
        : `Run ${run} has not started stage ${stage}, so there is nothing to redo.`,
      [seeStatus(run)],
    ),

  'redo-too-early': ({ run, stage, inDoubt }: { run: string; stage: string; inDoubt: boolean }) =>
    refused(
      `Stage ${stage} of run ${run} would have to start again, but ${inDoubt ? 'its effect is in doubt' : 'it was stopped while its files were being moved'}. Settle that first, and then redo it.`,
      [{ args: ['resume', run, '--until', stage], purpose: 'settle it' }],
    ),

  'no-attempt-to-come': ({ run }: { run: string }) =>
    refused(
      `No command or agent of run ${run} is about to make an attempt, so nothing would read the note. Give it with --redo or --failed for a stage that has such work, or with "pawl reject" where the run waits for approval.`,
      [seeStatus(run)],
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

  'pipeline-broken': ({ run, file }: { run: string; file: string }) =>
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
} satisfies Topic;

function describeDifference({ stage, change }: Difference): string {
  const subject = stage === null ? 'the pipeline' : `stage ${stage}`;
  return typeof change === 'string'
    ? `${subject} was ${change}`
    : `${subject} changed its ${change.join(', ')}`;
}
