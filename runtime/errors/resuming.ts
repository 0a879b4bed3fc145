// What a person must choose before a run goes on.
import type { Difference } from '../summary';
import { bullets, refused, type Topic } from './wording';

export const resuming = {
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
