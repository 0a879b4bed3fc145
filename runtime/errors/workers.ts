// Why stages cannot run on workers.
import { refused, type Topic } from './wording';

export const workers = {
  'temporal-not-installed': ({ install }: { install: string }) =>
    refused(
      `Workers need Temporal's packages, which Pawl does not bring. Install them where Pawl is installed (with --global if it is):\n  ${install}`,
    ),

  'temporal-not-set': () => refused('Workers need a Temporal server. Set TEMPORAL_ADDRESS to its HOST:PORT.'),

  'temporal-settings': ({ cause }: { cause: string }) =>
    refused(`Temporal's settings cannot be used: ${cause}`),

  'temporal-refused': ({ address, said }: { address: string; said: string }) =>
    refused(
      `Temporal at ${address} refused: ${said} Check TEMPORAL_NAMESPACE and the credentials, and that the server has standalone activities.`,
    ),

  'workers-need-remote': ({ stage }: { stage?: string }) =>
    refused(
      stage === undefined
        ? 'A worker gets its files through a git remote. Give --remote NAME-OR-URL, or set PAWL_REMOTE.'
        : `Stage ${stage} has "runs-on", and its files travel through a git remote. Give --remote NAME-OR-URL, or set PAWL_REMOTE. To run it on this machine, unset Temporal's variables.`,
    ),

  'parcel-missing': ({ remote, ref }: { remote: string; ref: string }) =>
    refused(`The remote ${remote} has no ${ref}. Give a run and its workers the same remote.`),

  'cannot-send': ({ cause }: { cause: string }) => refused(`It cannot be sent to a worker. ${cause}`),

  'worker-lacks-secret': ({ names }: { names: string[] }) =>
    refused(
      `Its secret ${names.join(', ')} is not set. Start the worker with it in its environment, and resume.`,
    ),

  'once-on-worker': ({ step }: { step: string }) =>
    refused(
      `Step ${step} may run only once, which cannot hold on a worker: the work of one that is lost starts again on another. Move it to a stage without "runs-on".`,
    ),
} satisfies Topic;
