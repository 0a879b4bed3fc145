// A run's report: a fold of its journal, beside its logs and the files as they are now.

import { asStoreError } from '../../errors';
import { planChanges } from '../changed-since';
import { RunFollower } from '../runs';
import { iso } from '../summarize';
import { AttemptTracer, addLogs } from './attempts';
import type { Report } from './shape';
import { gatherRequirements, reportStages } from './stages';
import { type IsReport, markStaleChecks } from './stale';

export function readReport(dir: string, isReport: IsReport = () => false): Promise<Report> {
  return assemble(dir, isReport).catch(asStoreError(dir));
}

async function assemble(dir: string, isReport: IsReport): Promise<Report> {
  const tracer = new AttemptTracer();
  const { state, run } = new RunFollower(dir, () => tracer.hear).readWhole();
  const { stages, methods } = reportStages(state, run);
  const files = await markStaleChecks(state, [...methods.keys()], isReport);
  const traced = tracer.finish(state, run.stages);
  addLogs(dir, traced);
  const { id, name, status, reason, started, updated, runningMs, usage, waiting, cautions } = run;
  return {
    ...{ id, name, status, reason, started, updated, runningMs, usage, waiting, cautions },
    workingMs: run.workingMs,
    planChanges: planChanges(state).map(({ time, changes }) => ({ time: iso(time), changes })),
    files,
    requirements: gatherRequirements(state, methods),
    stages,
    attempts: traced.map(({ attempt }) => attempt),
    decisions: [...state.decided].map(([request, { stage, ruling, by, via }]) => ({
      request,
      stage,
      kind: ruling.kind,
      by,
      via: via ?? null,
    })),
  };
}
