// A run's report: a fold of its journal, beside its logs and the files as they are now.
import type { State } from '../../core/state';
import { storeError } from '../../errors';
import { localDisk } from '../../store/disk';
import { lockFile } from '../../store/layout';
import { isLocked } from '../../store/lock';
import type { RunSummary } from '../../summary';
import { Fold } from '../fold';
import { summarize } from '../summarize';
import { AttemptTracer } from './attempts';
import { markDrift } from './drift';
import type { IsReport } from './present';
import { gatherRequirements } from './requirements';
import type { Report } from './shape';
import { reportStages } from './stages';
import { addLogs } from './tails';

export function readReport(dir: string, isReport: IsReport = () => false): Promise<Report> {
  return assemble(dir, isReport).catch((error) => Promise.reject(storeError(error, dir)));
}

async function assemble(dir: string, isReport: IsReport): Promise<Report> {
  const tracer = new AttemptTracer();
  const { state, run } = settle(new Fold(dir, localDisk, tracer.hear));
  const { stages, methods } = reportStages(state, run);
  const files = await markDrift(state, [...methods.keys()], isReport);
  const traced = tracer.finish(state, run.stages);
  addLogs(dir, traced);
  const { id, name, status, reason, started, updated, runningMs, usage, waiting } = run;
  return {
    ...{ id, name, status, reason, started, updated, runningMs, usage, waiting },
    files,
    requirements: gatherRequirements(state, methods),
    stages,
    attempts: traced.map(({ attempt }) => attempt),
  };
}

function settle(fold: Fold): { state: State; run: RunSummary } {
  const { state } = fold;
  for (;;) {
    if (state.rest || isLocked(lockFile(state.dir))) return { state, run: summarize(state, 'running') };
    // The owner may have come to rest and left between the reading and the probe.
    if (!fold.catchUp()) return { state, run: summarize(state, 'interrupted') };
  }
}
