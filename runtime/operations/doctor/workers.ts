// Whether Temporal answers, and whether each queue of a plan has a worker.

import type { Plan } from '../../../compiler/plan';
import { count, listSome } from '../../../compiler/reporting/wording';
import { messageOf, PawlError } from '../../errors';
import { TemporalClient } from '../../runner/temporal/client';
import { isTemporalSet, queuedStages } from '../../runner/temporal/settings';
import type { Diagnosis, DiagnosisResult } from './scratch';

interface Check extends Pick<Diagnosis, 'kind' | 'name'> {
  find(): Promise<DiagnosisResult>;
}

/** Temporal is asked nothing for a plan without `runs-on`. */
export function workerChecks(plan: Plan | undefined): Check[] {
  const queues = [...new Set(queuedStages(plan?.stages ?? []).flatMap(({ stage }) => stage.runsOn ?? []))];
  if (queues.length === 0) return [];
  if (!isTemporalSet()) {
    const message = 'TEMPORAL_ADDRESS is not set, so stages with "runs-on" run on this machine.';
    return [{ kind: 'temporal', name: 'temporal', find: async () => ({ status: 'skipped', message }) }];
  }
  let found: string[][] | undefined;
  const askTemporal = async (): Promise<DiagnosisResult> => {
    let client: TemporalClient | undefined;
    try {
      const opened = await TemporalClient.open(() => {});
      client = opened;
      found = await Promise.all(queues.map((queue) => opened.workersOf(queue)));
      return { status: 'passed', message: `${opened.address} answers.` };
    } catch (error) {
      const fix = 'Start it, or correct TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE.';
      const message =
        error instanceof PawlError
          ? error.message
          : `${client?.address} cannot be used: ${messageOf(error)} ${fix}`;
      return { status: 'failed', message };
    } finally {
      await client?.close();
    }
  };
  return [
    { kind: 'temporal', name: 'temporal', find: askTemporal },
    ...queues.map(
      (queue, at): Check => ({
        kind: 'queue',
        name: queue,
        find: async () => checkQueue(queue, found?.[at]),
      }),
    ),
  ];
}

/** A worker whose slots are all taken stops asking for work, so finding none is no proof that there is none. */
function checkQueue(queue: string, workers: string[] | undefined): DiagnosisResult {
  if (!workers) return { status: 'skipped', message: 'Temporal could not be asked.' };
  return workers.length > 0
    ? {
        status: 'passed',
        message: `${count(workers.length, 'worker')} asked for work in the last minutes: ${listSome(workers)}.`,
      }
    : {
        status: 'warning',
        message: `No worker has asked for work in the last minutes, so its stages will wait. Unless all are busy, start one with "pawl worker --queue ${queue}".`,
      };
}
