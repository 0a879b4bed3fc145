// A run's report: a fold of its journal, beside its logs and the files as they are now.
import { storeError } from '../../errors';
import { RunFollower } from '../follower';
import { AttemptTracer } from './attempts';
import type { IsReport } from './current-files';
import { addLogs } from './log-tails';
import { gatherRequirements } from './requirements';
import type { Report } from './shape';
import { reportStages } from './stages';
import { markStaleChecks } from './stale';

export function readReport(dir: string, isReport: IsReport = () => false): Promise<Report> {
  return assemble(dir, isReport).catch((error) => Promise.reject(storeError(error, dir)));
}

async function assemble(dir: string, isReport: IsReport): Promise<Report> {
  const tracer = new AttemptTracer();
  const { state, run } = new RunFollower(dir, () => tracer.hear).readWhole();
  const { stages, methods } = reportStages(state, run);
  const files = await markStaleChecks(state, [...methods.keys()], isReport);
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
