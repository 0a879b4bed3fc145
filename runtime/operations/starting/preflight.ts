// Refuses a plan that this workspace or machine cannot run: for want of checkpoints, secrets, a container engine
// or the means to reach workers.

import type { Plan, Stage } from '../../../compiler/plan';
import { walkStages, withNested } from '../../../compiler/stage-walk';
import type { Coverage } from '../../core/event-fields';
import type { Progress } from '../../core/state';
import { problem } from '../../errors';
import { coveredGlob, protectsInside } from '../../git/plumbing/globs';
import { findEngine } from '../../runner/container/find-engine';
import type { EnvFiles } from '../../runner/secrets/env-files';
import {
  isTemporalSet,
  loadClientPackage,
  queuedStages,
  readTemporalSettings,
  stagesOnWorkers,
} from '../../runner/temporal/settings';

const FINISHED = ['passed', 'skipped', 'failed'];

function isRechecked(stage: Stage): boolean {
  return withNested(stage).some(({ gate }) => gate.some(({ recheck }) => recheck));
}

/** A run that has begun gives its progress, with the stages that it will try again put back. */
export async function checkEngine(stages: Stage[], progress?: Progress): Promise<void> {
  const finished = (path: string): boolean =>
    FINISHED.includes(progress?.byPath.get(path)?.status ?? '') ||
    (path.includes('/') && finished(path.slice(0, path.lastIndexOf('/'))));
  const elsewhere = stagesOnWorkers(stages);
  const needy = [...walkStages(stages)].find(
    ({ path, stage }) => stage.container && !elsewhere.has(stage) && (!finished(path) || isRechecked(stage)),
  );
  if (needy) await findEngine(needy.path);
}

/** With Temporal set, a plan with `runs-on` needs its packages and a remote. */
export async function checkWorkers({ stages }: Plan, remote: string | undefined): Promise<void> {
  const [queued] = isTemporalSet() ? queuedStages(stages) : [];
  if (!queued) return;
  if (remote === undefined) throw problem('workers-need-remote', { stage: queued.path });
  loadClientPackage();
  await readTemporalSettings();
}

/** Refuses a plan that asks for what these checkpoints, or the lack of any, cannot give. */
export function checkCheckpointNeeds(plan: Plan, coverage: Coverage | null): void {
  const { include, exclude } = plan.checkpoint;
  if (!coverage && include.length + exclude.length > 0)
    throw problem('needs-checkpoints', { key: `checkpoint.${include.length > 0 ? 'include' : 'exclude'}` });
  const unreached = protectsInside(include, coverage?.include?.except ?? []);
  if (unreached) throw problem('include-left-out', { glob: unreached.glob, path: unreached.repository });
  for (const {
    path: stage,
    stage: { gate, guard, protect, retry, runsOn, ticks, workspace },
  } of walkStages(plan.stages)) {
    if (!coverage && workspace === 'isolated')
      throw problem('needs-checkpoints', { stage, key: runsOn === null ? 'workspace: isolated' : 'runs-on' });
    if (!coverage && gate.some(({ recheck }) => recheck === 'clean'))
      throw problem('needs-checkpoints', { stage, key: 'recheck: clean' });
    if (!coverage && Object.keys(ticks).length > 0)
      throw problem('needs-checkpoints', { stage, key: 'ticks' });
    if (!coverage && protect.length > 0) throw problem('needs-checkpoints', { stage, key: 'protect' });
    if (!coverage && guard.written && guard.mode !== 'off')
      throw problem('needs-checkpoints', { stage, key: 'guard' });
    if (!coverage && retry.files === 'restore')
      throw problem('needs-checkpoints', { stage, key: 'retry.files: restore' });
    const inside = coverage && protect.length > 0 && protectsInside(protect, coverage.nested);
    if (inside) throw problem('protect-nested', { stage, ...inside });
    const glob = coveredGlob(protect, exclude);
    if (glob !== undefined) throw problem('protect-excluded', { stage, glob });
  }
}

export function checkSecrets({ secrets, envFiles }: Plan, { env, flaws }: EnvFiles): void {
  if (flaws.length > 0) throw problem('bad-env-file', { flaws });
  const names = secrets.filter((name) => !env[name]);
  if (names.length > 0) throw problem('missing-secrets', { names, files: envFiles });
}
