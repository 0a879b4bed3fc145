// Why a run cannot be driven, paused or stopped now.
import type { RunStatus } from '../summary';
import { busy, refused, seeStatus, type Topic } from './wording';

export const running = {
  'run-busy': ({ run }: { run: string }) =>
    busy(`Another process is driving run ${run}.`, [
      seeStatus(run),
      { args: ['cancel', run], purpose: 'stop it' },
    ]),

  'workspace-busy': ({ workspace, run }: { workspace: string; run?: string }) =>
    busy(
      `${run ? `Run ${run}` : 'Another run'} is working in ${workspace}. Wait until it comes to rest.`,
      run ? [seeStatus(run), { args: ['cancel', run], purpose: 'stop it' }] : [],
    ),

  'already-finished': ({ run, stage }: { run: string; stage: string }) =>
    refused(`Stage ${stage} of run ${run} has already finished, so the run cannot pause after it.`, [
      seeStatus(run),
    ]),

  'not-running': ({ run, status }: { run: string; status: RunStatus }) =>
    refused(`Run ${run} is not running, so there is nothing to pause. Its status is ${status}.`, [
      seeStatus(run),
    ]),

  'already-ended': ({ run, status }: { run: string; status: RunStatus }) =>
    refused(`Run ${run} has ${status}, so there is nothing to stop.`),

  'invalid-argument': ({ flaw }: { flaw: string }) => refused(flaw),

  'too-large': ({ what, mib }: { what: string; mib: number }) =>
    refused(`${what} is over the limit of ${mib} MiB, and was not saved. Put large data in $PAWL_ARTIFACTS.`),

  'not-in-work': () =>
    refused("This works only inside a stage's work while it runs, and not in a check, a probe or a hook."),
} satisfies Topic;
