// The caution for work that changed the pipeline's own sources. It outlasts the attempt, as the change does.

import { listSome } from '../../compiler/reporting/wording';
import type { Caution } from '../summary';
import type { Progress } from './state';

export function changedSourcesCautions({ changedSources }: Progress): Caution[] {
  return [...changedSources].map(([stage, paths]) => changedSourcesCaution(stage, paths));
}

export function changedSourcesCaution(stage: string, paths: string[]): Caution {
  const message = `The pipeline's own sources changed during the work, and were left so: ${listSome(paths)}. Read the change before you resume or run again.`;
  return { kind: 'checks-changed', stage, criterion: null, message };
}
