// Work that does something outside the workspace's files.
import { hash } from 'node:crypto';
import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Fields, Values } from '../../../compiler/plan';
import type { Request } from '../../summary';
import type { Job } from '../actions';
import { stageScope } from '../render/scope';
import { ancestorsOf, attemptOf, type Effect, type StageState, type State } from '../state';

export function hasStarted(state: State, effect: string): boolean {
  return state.effects.has(effect) || state.repaired;
}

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

export function sealMarkOf(seed: string): string {
  return deriveKey([seed]).slice(0, 8);
}

export function deriveKey(parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/**
 * What must come before `once` work. It starts again only when its probe finds nothing or a person says
 * so, and keeps the result that it has already given.
 */
export function nextForEffect(
  state: State,
  node: StageState,
): 'run' | 'probe' | 'doubt' | { outputs: Values } {
  const { probed, redo } = attemptOf(node);
  if (redo.includes(node.identity)) return 'run';
  const outputs = state.progress.results.get(node.identity);
  if (outputs !== undefined) return { outputs: outputs as Values };
  if (node.stage.probe && !probed) return 'probe';
  return probed?.found === 'nothing' || !hasStarted(state, node.identity) ? 'run' : 'doubt';
}

/** Asks a person whether an effect happened. `subject` begins a sentence. */
export function doubtRequest(
  state: State,
  effect: string,
  subject: string,
  extra: { cause?: string; fields?: Fields; step?: string },
): Omit<Request, 'id' | 'stage'> {
  const history = describeHistory(state.effects.get(effect));
  const message = [`${subject} may run only once, and ${history}.`, extra.cause, 'Did it take effect?'];
  return {
    kind: 'in-doubt',
    message: message.filter(Boolean).join(' '),
    fields: extra.fields,
    step: extra.step,
  };
}

function describeHistory(effect: Effect | undefined): string {
  if (!effect) return 'a repair of the journal may have lost the record of its start';
  return effect.value === undefined
    ? 'it started before and was not seen to succeed'
    : 'it ran before a rewind or a fork';
}
