import type { Values } from '../../compiler/plan';
import { resolveFields } from '../../compiler/values/fields';
import type { State } from '../core/state';
import { problem } from '../errors';
import { Secrets } from '../secrets/secrets';

/** Values as they are, or as `text` that is read by its field's type. */
export interface Given {
  values?: Values;
  text?: Record<string, string>;
}

/** The run's inputs as they would be stored, with those given in place of its own. */
export function changeInputs({ plan, mark, inputs }: State, { values, text }: Given = {}): Values {
  const resolved = resolveFields(plan.inputs, { values: { ...inputs, ...values }, text }, 'input');
  if (!resolved.ok) throw problem('invalid-values', resolved);
  return new Secrets(plan, mark).seal(resolved.value);
}
