// What an editor must ask a person before it starts a run.
import { parseField } from '../../compiler/values/fields';
import type { Pipeline } from '../pipeline';
import type { Field, PipelineInfo } from '../protocol';

export function pipelineInfo({ plan, diagnostics }: Pipeline): PipelineInfo {
  if (plan) return { valid: true, name: plan.name, inputs: plan.inputs };
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const [first = ''] = errors.map(({ line, message }) => `Line ${line}: ${message}`);
  return { valid: false, errors: errors.length, first };
}

export function checkField(field: Field, text: string): string | null {
  const parsed = parseField(field, text);
  return parsed.ok ? null : parsed.message;
}
