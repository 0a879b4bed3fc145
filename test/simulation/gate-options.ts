// Gives a scenario's criteria their options, and its stages requirements to read.
import { walkStages } from '../../compiler/stage-walk';
import type { Random } from './random';
import type { Scenario } from './scenario';

export function addGateOptions({ plan }: Scenario, random: Random): void {
  for (const { stage } of walkStages(plan.stages)) {
    for (const criterion of stage.gate) {
      const { kind } = criterion.evidence;
      if (kind === 'run' && stage.work && random.chance(0.6)) criterion.failsFirst = true;
      else if (kind !== 'approve' && random.chance(0.3)) criterion.advisory = true;
      if (!criterion.advisory && random.chance(0.1)) criterion.onFail = 'stop';
      if (kind === 'run' && random.chance(0.2)) criterion.retry.attempts = 2;
      if (random.chance(0.3)) {
        // Its own id is kept, since it names one criterion.
        criterion.ref = { names: ['1.1'] };
        stage.requirements = ['spec.md'];
      }
    }
  }
}
