// What an expression comes to in a run as it stands, for a person to look at.

import { evaluate, type Scope } from '../../compiler/expressions/evaluate';
import type { Expression, Json } from '../../compiler/plan';
import { gateScope, insideScope, runScope, stageScope } from '../core/render/scope';
import type { State } from '../core/state';
import { writtenPath } from '../summary';

export interface ExpressionSite {
  /** A written path. Null is the top level. */
  stage: string | null;
  /** The stage's own keys, what is read after its work, or the top level of the file that it uses. */
  sees: keyof typeof SCOPES;
  /** The expression is read for each of the stage's instances, and not once for them all. */
  ofInstances: boolean;
}

export interface SeenValue {
  /** The path of the stage or instance. */
  stage: string | null;
  value: Json;
}

const SCOPES = { own: stageScope, result: gateScope, inside: insideScope };
const FINISHED = ['passed', 'failed', 'skipped'];
/** Short, since a person is waiting for a hover. */
const TIMEOUT_MS = 500;

/** An expression's values in the first `most` instances where it has one, and how many instances are left. */
export function valuesOf(
  state: State,
  expression: Expression,
  { stage, sees, ofInstances }: ExpressionSite,
  most: number,
): { seen: SeenValue[]; more: number } {
  const written = [...state.progress.byPath.values()].filter(({ path }) => writtenPath(path) === stage);
  const instances = written.filter(({ path }) => path.endsWith(']'));
  const nodes =
    ofInstances && instances.length > 0 ? instances : written.filter(({ path }) => !path.endsWith(']'));
  // A file that has not been entered has no inputs yet, and its caller's must not pass for them.
  const entered = sees === 'inside' ? nodes.filter(({ attempt }) => attempt?.inside?.inputs) : nodes;
  const places =
    stage === null
      ? [{ stage, scope: runScope(state) }]
      : entered.slice(0, most).map((node) => ({
          stage: withoutSeals(node.path, state),
          scope: SCOPES[sees](state, node),
        }));
  const seen: SeenValue[] = [];
  for (const place of places) {
    const result = evaluate(expression, forShow(place.scope, state), TIMEOUT_MS);
    if (result.ok) seen.push({ stage: place.stage, value: result.value });
    else if (result.message.includes('timed out')) break;
  }
  return { seen, more: Math.max(0, entered.length - most) };
}

/** Secrets' placeholders are masked before the expression is evaluated, since it could cut one up or change its case. */
function forShow({ stages, ...values }: Scope, state: State): Scope {
  const masked = <T>(value: T): T => JSON.parse(withoutSeals(JSON.stringify(value), state));
  return {
    ...masked(values),
    stages(id) {
      const stage = stages(id);
      // One that has not finished would show its defaults.
      return stage && FINISHED.includes(stage.status) ? masked(stage) : undefined;
    },
  };
}

export function withoutSeals(text: string, { mark }: State): string {
  return text.replace(/\*{3}[\w.-]+:([\w-]+)\*{3}/g, (seal, tail: string) =>
    tail.startsWith(mark) ? '***' : seal,
  );
}
