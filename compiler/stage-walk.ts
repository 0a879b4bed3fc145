// Walking a plan's stages.
import type { Stage } from './plan';

/** The definitions directly inside a stage. */
export function innerStages({ work }: Stage): Stage[] {
  if (work?.kind === 'group') return work.stages;
  return work?.kind === 'for-each' || work?.kind === 'repeat' ? [work.instance] : [];
}

/** Every definition at any depth, with its path less any `[…]`. An instance's comes after its stage's. */
export function* walkStages(stages: Stage[], prefix = ''): Generator<{ path: string; stage: Stage }> {
  for (const stage of stages) {
    const path = prefix + stage.id;
    yield { path, stage };
    yield* walkStages(innerStages(stage), stage.work?.kind === 'group' ? `${path}/` : prefix);
  }
}
