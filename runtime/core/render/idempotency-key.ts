// The keys by which an effect is known again: in a retry, a resume or a replayed step.

import { hash } from 'node:crypto';
import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Json } from '../../../compiler/plan';
import type { Job } from '../actions';
import type { Event } from '../events';
import { ancestorsOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { stageScope } from './scope';
import { stableForm, withSortedKeys } from './stable-form';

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
  const items = [node, ...around].map(({ instance }) => instance?.item ?? null);
  const { command, env } = action;
  if (state.keyScheme === 1)
    return { ok: true, value: deriveKey([state.seed, node.path, attempts, command, env, items]) };
  const stable = (value: Json): Json => stableForm(state, value);
  const parts = [
    'argv' in command ? { argv: command.argv.map(stable) } : command,
    Object.fromEntries(Object.entries(env).map(([name, value]) => [name, stable(value)])),
    items.map(stable),
  ];
  return { ok: true, value: deriveKey([state.seed, node.identity, attempts, ...parts]) };
}

function deriveKey(parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

export function sealMarkOf(seed: string): string {
  return deriveKey([seed]).slice(0, 8);
}

/** A step is known by its name and its action, never by its order. */
export function stepId(
  state: State,
  node: StageState,
  { name, action }: { name: string; action: Json },
): string {
  const parts = [name, action];
  return `${node.identity}#${deriveKey(state.keyScheme === 1 ? parts : parts.map((part) => stableForm(state, withSortedItems(node, part))))}`;
}

/** Work often passes its item on inside a longer argument. */
function withSortedItems(node: StageState, action: Json): Json {
  if (Array.isArray(action)) return action.map((part) => withSortedItems(node, part));
  if (typeof action !== 'string') return action;
  return [node, ...ancestorsOf(node)]
    .flatMap(({ instance }) => (typeof instance?.item === 'object' ? JSON.stringify(instance.item) : []))
    .reduce((text, item) => text.replaceAll(item, () => withSortedKeys(item)), action);
}

/** What must be on record before a key is used, so that no Pawl that would derive another takes up the run. */
export function fixKeys({ keyScheme, keysFixed }: State): Event[] {
  return keyScheme === 1 || keysFixed ? [] : [{ type: 'keys-fixed' }];
}

export function stepKey({ key }: Job, step: string): string {
  return deriveKey([key, step]);
}
