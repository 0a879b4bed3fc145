// A stage's agent and protected files, as its expressions gave them for the present attempt.

import type { Agent, Prompt } from '../../compiler/plan';
import { usingModel } from '../../compiler/presets';
import type { StageState } from './stage-state';

export function agentFor({ attempt }: StageState, { agent, choice }: Prompt): Agent {
  const { agent: name, model } = attempt?.chosen ?? {};
  const chosen = choice?.agents.find((each) => each.name === name) ?? agent;
  return choice && model ? usingModel(chosen, model) : chosen;
}

export function protectOf({ attempt, stage }: StageState): string[] {
  return attempt?.chosen.protect ?? stage.protect;
}
