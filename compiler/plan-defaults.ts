// The value of each field of a plan where the pipeline says nothing. A plan that was stored before a field
// existed is given that value when it is read, so a new key does not make old runs differ from their pipelines.

import type { Agent, Criterion, Evidence, Plan, Stage, Work } from './plan';
import { agentsOf, walkStages, workAndEvidence } from './stage-walk';

const DEFAULT_PLAN: Omit<Plan, 'format' | 'name' | 'stages'> = {
  description: null,
  root: '.',
  worktree: false,
  inputs: {},
  outputs: {},
  checkpoint: { files: 'auto', include: [], exclude: [] },
  isolation: { link: [], copy: [], setup: null },
  keep: { runs: null, ageMs: null },
  envFiles: [],
  secrets: [],
  budget: { timeMs: null, cost: null },
  hooks: { start: null, stop: null, waiting: null, env: {}, shell: null },
  requirements: [],
};

export const DEFAULT_STAGE: Stage = {
  id: '',
  name: null,
  needs: [],
  if: null,
  work: null,
  env: {},
  cwd: null,
  shell: null,
  timeoutMs: null,
  outputs: {},
  retry: { attempts: 1, delayMs: 0, backoff: 1, files: 'keep' },
  onFail: 'stop',
  protect: [],
  ticks: {},
  guard: { mode: 'warn', judge: null, paths: [], written: false },
  secrets: [],
  effect: 'none',
  probe: null,
  idempotencyKey: null,
  pause: [],
  message: null,
  workspace: 'write',
  runsOn: null,
  container: null,
  requirements: null,
  gate: [],
};

export const DEFAULT_CRITERION: Omit<Criterion, 'id' | 'text' | 'evidence'> = {
  timeoutMs: null,
  ref: null,
  advisory: false,
  failsFirst: false,
  recheck: false,
  onFail: 'retry',
  retry: { attempts: 1, delayMs: 1000, backoff: 1 },
};

export const DEFAULT_AGENT: Agent = {
  name: '',
  preset: null,
  command: [],
  protocol: 'acp',
  model: null,
  env: {},
  mcp: {},
  permissions: {
    read: 'allow',
    edit: 'allow',
    delete: 'ask',
    move: 'ask',
    search: 'allow',
    execute: 'ask',
    think: 'allow',
    fetch: 'ask',
    switch_mode: 'ask',
    other: 'ask',
  },
  waitMs: 0,
  fallback: null,
};

/** The optional fields of the kinds of work and evidence that have any. */
const DEFAULTS_BY_KIND: { [Part in Work | Evidence as Part['kind']]?: Partial<Part> } = {
  group: { values: {}, call: null },
  'for-each': { parallel: 1 },
  tests: { report: null, match: null, baseline: false },
  approve: { message: null },
};

/** Fills in a stored plan, in place. */
export function fillDefaults(plan: Plan): void {
  fill(plan, DEFAULT_PLAN);
  // The walk goes into a stage only after it has been filled.
  for (const { stage } of walkStages(plan.stages)) {
    fill(stage, DEFAULT_STAGE);
    for (const criterion of stage.gate) fill(criterion, DEFAULT_CRITERION);
    for (const part of workAndEvidence(stage)) fill(part, DEFAULTS_BY_KIND[part.kind] ?? {});
    for (const agent of agentsOf(stage)) fill(agent, DEFAULT_AGENT);
  }
}

function fill(target: object, defaults: object): void {
  const fields = target as Record<string, unknown>;
  for (const [key, value] of Object.entries(defaults)) {
    if (!Object.hasOwn(fields, key)) fields[key] = structuredClone(value);
    else if (value?.constructor === Object) fill(fields[key] as object, value);
  }
}
