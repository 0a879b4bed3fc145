// What only a run can check of a plan, because it depends on the workspace.
import type { Plan } from '../../compiler/plan';
import { allDefinitions } from '../core/definitions';
import { problem } from '../errors';
import type { Coverage } from '../workspace/coverage';
import { protectsInside } from '../workspace/protect';

/** Refuses a plan that asks for what these checkpoints, or the lack of any, cannot give. */
export function checkFitness(plan: Plan, coverage: Coverage | null): void {
  for (const {
    path: stage,
    stage: { protect, retry, workspace },
  } of allDefinitions(plan.stages)) {
    if (!coverage && workspace === 'isolated')
      throw problem('needs-checkpoints', { stage, key: 'workspace: isolated' });
    if (!coverage && protect.length > 0) throw problem('needs-checkpoints', { stage, key: 'protect' });
    if (!coverage && retry.files === 'restore')
      throw problem('needs-checkpoints', { stage, key: 'retry.files: restore' });
    const inside = coverage && protect.length > 0 && protectsInside(protect, coverage.nested);
    if (inside) throw problem('protect-nested', { stage, ...inside });
  }
}

export function checkSecrets({ secrets }: Plan): void {
  const names = secrets.filter((name) => !process.env[name]);
  if (names.length > 0) throw problem('missing-secrets', { names });
}
