// Why a run cannot be forked, or its files compared.
import { busy, refused, seeStatus, type Topic } from './wording';

export const forking = {
  'no-file-checkpoints': ({ run, lack }: { run: string; lack: string }) =>
    refused(
      `Run ${run} has no file checkpoints, so ${lack}. A run has them in a git repository, or with "checkpoint: { files: snapshot }".`,
    ),

  'files-gone': ({ run }: { run: string }) =>
    refused(`The store no longer holds the files that run ${run} had there.`, [
      { args: ['history', run], purpose: 'see its checkpoints' },
    ]),

  'no-attempt': ({ run, stage }: { run: string; stage: string }) =>
    refused(`Stage ${stage} of run ${run} has made no attempt, so it has changed nothing.`, [seeStatus(run)]),

  'branch-taken': ({ branch, existing }: { branch: string; existing: string }) =>
    refused(
      `The run would work on a new branch ${branch}, and the branch ${existing} is in the way. ` +
        (branch === existing ? 'Choose another id, or rename that branch.' : 'Rename that branch.'),
    ),

  'not-finished': ({ stage }: { stage: string }) =>
    refused(
      `Stage ${stage} has not finished at that point, so the fork will run it and its outputs cannot be set. Fork from after it.`,
    ),

  'rewind-unfinished': ({ run, workspace }: { run: string; workspace: string }) =>
    busy(`A rewind of run ${run} has not finished, so the files in ${workspace} may be half restored.`, [
      { args: ['status', run], purpose: 'finish it, or see what is in its way' },
      { args: ['cancel', run], purpose: 'leave the files as they are' },
    ]),
} satisfies Topic;
