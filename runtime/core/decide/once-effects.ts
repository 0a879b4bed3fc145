// Whether work or a step with `effect: once` may run: it may have happened already.

import type { Fields, Json, Values } from '../../../compiler/plan';
import type { Request } from '../../summary';
import { type EffectFiles, type Next, record, WAIT } from '../actions';
import { prepareJob } from '../render/job';
import { ancestorsOf, attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Effect, State } from '../state';
import { pendingFailsFirst, reuseFailsFirst } from './preconditions';
import { failAttempt } from './retry';
import { unlistedTests } from './starting-tests';

export function hasStarted(state: State, effect: string): boolean {
  return state.effects.has(effect) || state.repaired;
}

/**
 * `once` work starts again only when its probe finds nothing or a person says so, and keeps a result that it has
 * given. This comes before any restore, which could hide the signs that the probe looks for.
 */
export function resolveOnceEffect(state: State, node: StageState): Next | undefined {
  const { path: stage, identity } = node;
  const { effect, probe, outputs, timeoutMs } = node.stage;
  if (effect !== 'once') return undefined;
  const { probed, redo, request, restore } = attemptOf(node);
  // What an interrupted recheck wrote is no sign of the effect, and must not stand as its files.
  if (restore?.cause === 'recheck') return undefined;
  const reused = reuseFailsFirst(state, node);
  if (reused) return reused;
  // `fails-first` checks run before the probe, since it may skip the work. But a pending restore must not come first.
  if (pendingFailsFirst(node).length > 0 && !(restore && state.failedBeforeEffect.has(identity)))
    return undefined;
  if (request || state.pausing) return WAIT;
  if (redo.includes(identity)) return undefined;
  // A `baseline` is needed even if the work is skipped. Only checkpoints make sure that the files are without that work.
  if (!restore && node.directory.tree && unlistedTests(state.progress, node).length > 0) return undefined;
  const result = state.progress.results.get(identity);
  const files = missingFiles(state, node, identity);
  if (result !== undefined) return { type: 'conclude', stage, outputs: result as Values, files };
  const known = (state.effects.get(identity)?.value ?? null) as Values | null;
  if (probe && !probed) {
    const job = prepareJob(state, node, probe, timeoutMs);
    if (!job.ok) return failAttempt(node, { kind: 'error', message: job.message });
    return { type: 'probe', stage, job: job.value, outputs, known, files };
  }
  if (probed?.found === 'nothing' || !hasStarted(state, identity)) return undefined;
  const details = {
    cause: probed?.message ?? 'It has no probe.',
    redone: node.redone !== null,
    fields: withDefaults(outputs, known),
  };
  return record({
    type: 'request-opened',
    stage,
    request: doubtRequest(state, identity, `Stage ${stage}`, details),
  });
}

/** A person who says that the effect happened need not repeat the outputs that it is known to have given. */
function withDefaults(fields: Fields, known: Values | null): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      known && Object.hasOwn(known, name) ? { ...field, default: known[name] } : field,
    ]),
  );
}

/** Asks a person whether an effect happened. `subject` begins a sentence. */
export function doubtRequest(
  state: State,
  effect: string,
  subject: string,
  extra: { cause?: string; fields?: Fields; step?: string; redone?: boolean },
): Omit<Request, 'id' | 'stage'> {
  const history = describeHistory(state.effects.get(effect), extra.redone);
  const message = [`${subject} may run only once, and ${history}.`, extra.cause, 'Did it take effect?'];
  return {
    kind: 'in-doubt',
    message: message.filter(Boolean).join(' '),
    fields: extra.fields,
    step: extra.step,
  };
}

function describeHistory(effect: Effect | undefined, redone = false): string {
  if (!effect) return 'a repair of the journal may have lost the record of its start';
  if (effect.run) return `run ${effect.run} has started it`;
  return effect.value === undefined
    ? 'it started before and was not seen to succeed'
    : `it ran before ${redone ? 'this redo' : 'a rewind or a fork'}`;
}

/** Whether a `pawl step` runs, is put to a person, or replays the `value` that it gave before. */
export function nextForStep(
  state: State,
  node: StageState,
  id: string,
  once: boolean,
): 'run' | 'doubt' | { value: Json } {
  const { savedProgress, redo } = attemptOf(node);
  const { results } = state.progress;
  const value = results.has(id) ? results.get(id) : savedProgress?.steps.get(id);
  if (value !== undefined) return { value };
  return once && hasStarted(state, id) && !redo.includes(id) ? 'doubt' : 'run';
}

/** What an effect did to the files, if a restore, a rewind or a dropped worktree has undone that since. */
export function missingFiles(state: State, node: StageState, effect: string): EffectFiles | null {
  const { from, to, at = 0 } = state.effects.get(effect)?.files ?? {};
  const around = [
    node.directory,
    ...[node, ...ancestorsOf(node)].map(({ outerDirectory }) => outerDirectory),
  ];
  // After a rewind a directory may have the files of an earlier start.
  const present = around.some(({ effectFiles }) => (effectFiles.get(effect) ?? -1) >= at);
  if (!from || !to || from === to || present) return null;
  return { from, to, resolved: [...(state.progress.resolved.get(node.identity) ?? [])] };
}
