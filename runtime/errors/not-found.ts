// A name that fits no run, stage or checkpoint.
import { didYouMean, refused, seeStatus, type Topic } from './wording';

export const notFound = {
  'no-runs': ({ folder }: { folder: string }) =>
    refused(`There is no run in ${folder} yet.`, [{ args: ['run'], purpose: 'start one' }]),

  'unknown-run': ({ id, near }: { id: string; near: string[] }) =>
    refused(`There is no run "${id}".${didYouMean(near)}`, [{ args: ['list'], purpose: 'see the runs' }]),

  'unknown-stage': ({ stage, near }: { stage: string; near: string[] }) =>
    refused(`There is no stage "${stage}".${didYouMean(near)}`),

  'nothing-to-check': ({ stage }: { stage: string }) =>
    refused(`Stage ${stage} has no "expect", "run" or "tests" criterion, so a machine has nothing to check.`),

  'no-requirements': ({ stage, cause }: { stage: string; cause: string }) =>
    refused(`The refs of stage ${stage} cannot be looked up. ${cause}`),

  'base-without-repository': () =>
    refused('"--base" compares with a commit, and the workspace is in no git repository.'),

  'unknown-base': ({
    rev,
    lacks,
    shallow,
  }: {
    rev: string;
    lacks: 'commit' | 'history';
    shallow: boolean;
  }) => {
    const name = JSON.stringify(rev);
    const cause =
      lacks === 'commit'
        ? `The base ${name} is no commit of this repository.`
        : `The base ${name} has no commit in common with HEAD.`;
    const fix = shallow
      ? 'This is a shallow clone. Give actions/checkout "fetch-depth: 0", or run "git fetch --unshallow" and fetch the base.'
      : 'Fetch it, or name the branch that this one left, such as origin/main.';
    return refused(`${cause} ${fix}`);
  },

  'check-setup-failed': ({ cause }: { cause: string }) =>
    refused(`The fresh worktree could not be set up, so nothing was checked. ${cause}`),

  'unknown-checkpoint': ({ run, id, near }: { run: string; id: string; near: string[] }) =>
    refused(`Run ${run} has no checkpoint "${id}".${didYouMean(near)}`, [
      { args: ['history', run], purpose: 'see its checkpoints' },
    ]),

  'not-reached': ({ run, stage }: { run: string; stage: string }) =>
    refused(`Run ${run} has not reached stage ${stage}, so there is nothing before it to go back to.`, [
      seeStatus(run),
    ]),
} satisfies Topic;
