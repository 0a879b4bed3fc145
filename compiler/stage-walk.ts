// Walking a plan's stages.

import { doneBy } from './kinds';
import type { Agent, Evidence, Prompt, Stage, Work } from './plan';

/** The definitions directly inside a stage. */
export function innerStages({ work }: Stage): Stage[] {
  if (work && 'stages' in work) return work.stages;
  return work && 'instance' in work ? [work.instance] : [];
}

/** Every definition at any depth, with its path less any `[…]`. An instance's comes after its stage's. */
export function* walkStages(stages: Stage[], prefix = ''): Generator<{ path: string; stage: Stage }> {
  for (const stage of stages) {
    const path = prefix + stage.id;
    yield { path, stage };
    yield* walkStages(innerStages(stage), doneBy(stage) === 'stages' ? `${path}/` : prefix);
  }
}

/** A stage and all that is inside it. */
export function withNested(outer: Stage): Stage[] {
  return Array.from(walkStages([outer]), ({ stage }) => stage);
}

export function workAndEvidence({ work, gate }: Stage): (Work | Evidence)[] {
  return [...(work ? [work] : []), ...gate.map(({ evidence }) => evidence)];
}

/** The agents that a stage itself may start: for its prompt, its criteria and its guard. */
export function agentsOf(stage: Stage): Agent[] {
  const agents = workAndEvidence(stage).flatMap((part) =>
    part.kind === 'prompt' ? possibleAgents(part) : 'agent' in part ? [part.agent] : [],
  );
  return (stage.guard.judge ? [...agents, stage.guard.judge] : agents).flatMap(withFallbacks);
}

export function possibleAgents({ agent, choice }: Prompt): Agent[] {
  return choice?.agents ?? [agent];
}

export function withFallbacks(agent: Agent): Agent[] {
  return agent.fallback ? [agent, ...withFallbacks(agent.fallback)] : [agent];
}
