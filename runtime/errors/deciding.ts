// Why a decision was not recorded.
import type { Request, RunStatus } from '../summary';
import { bullets, refused, seeStatus, type Topic } from './wording';

export const deciding = {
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

  'no-working-agent': ({
    run,
    stage,
    stages,
  }: {
    run: string;
    stage: string | undefined;
    stages: string[];
  }) =>
    refused(
      `No agent is working in ${stage === undefined ? '' : `stage ${stage} of `}run ${run}, so the message was not recorded. ` +
        (stages.length > 0
          ? `Agents are working in:${bullets(stages)}`
          : 'For its next attempts, resume it with -m.'),
      [seeStatus(run)],
    ),

  'several-agents': ({ run, stages }: { run: string; stages: string[] }) =>
    refused(`${stages.length} agents are working in run ${run}, so name one with --stage:${bullets(stages)}`),

  'tell-once': ({ stage }: { stage: string }) =>
    refused(
      `Stage ${stage} has "effect: once", and to stop its agent for a message would leave the effect in doubt. Let it finish, or cancel the run.`,
    ),

  'own-run': ({ run }: { run: string }) =>
    refused(
      `A stage of run ${run} cannot decide for that run, nor can anything that it started. A person must, from outside it.`,
    ),
} satisfies Topic;

function listRequests(requests: Request[]): string {
  return bullets(requests.map(({ id, kind, stage, message }) => `${id}, ${kind} in ${stage}: ${message}`));
}
