import type { Target } from '../runtime/operations/rewind';
import { refusal } from './failure';

export interface TargetFlags {
  before?: string;
  to?: string;
}

/** The point that `rewind` and `fork` go back to. */
export function targetOf({ before, to }: TargetFlags, id: string | undefined): Target {
  if (before !== undefined && to === undefined) return { before };
  if (to !== undefined && before === undefined) return { to };
  throw refusal('usage', 'Give either --before STAGE or --to CHECKPOINT.', [
    { args: ['history', ...(id === undefined ? [] : [id])], purpose: 'see the checkpoints' },
  ]);
}
