// The keys by which an effect is known again: in a retry, a resume or a replayed step.

import { hash } from 'node:crypto';
import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Json } from '../../../compiler/plan';
import type { Job } from '../actions';
import { ancestorsOf, type StageState } from '../stage-state';
import type { State } from '../state';
import { stageScope } from './scope';

/** `action` is the stage's command and variables, rendered as for a first attempt. */
export function idempotencyKey(
  state: State,
  node: StageState,
  action: Pick<Job, 'command' | 'env'>,
): Result<string> {
  const given = node.stage.idempotencyKey;
  if (given) return renderText(given, stageScope(state, node));
  const around = ancestorsOf(node);
  const attempts = around.map(({ attempt }) => attempt?.number);
  const items = [node, ...around].map(({ instance }) => instance?.item);
  return { ok: true, value: deriveKey([state.seed, node.path, attempts, action.command, action.env, items]) };
}

function deriveKey(parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

export function sealMarkOf(seed: string): string {
  return deriveKey([seed]).slice(0, 8);
}

/** A step is known by its name and its action, never by its order. */
export function stepId(node: StageState, name: string, action: Json): string {
  return `${node.identity}#${deriveKey([name, action])}`;
}

export function stepKey({ key }: Job, step: string): string {
  return deriveKey([key, step]);
}
