// A scenario is a plan, with what its commands do and what people think of it.

import type { Criterion, Expression, Plan, Stage } from '../../compiler/plan';
import { DEFAULT_STAGE } from '../../compiler/plan-defaults';
import type { ProjectMove } from './project';

export interface Scenario {
  plan: Plan;
  /** By the stage's id. */
  scripts: Record<string, Script>;
  /** A person resumes a failed run while its failed stage has made fewer attempts than this. */
  patience: number;
  jobs: number;
  /** Whether stages write one file, so that their order decides the result. */
  contended?: boolean;
  /** Whether it is run with `--worktree`. */
  worktree?: boolean;
  /** By a criterion's id: the stage whose files make its command fail a recheck. */
  brokenBy?: Record<string, string>;
  /** The code and tests that it begins with, if its stages are guarded. */
  project?: Record<string, string>;
}

export interface Script {
  work: Move[];
  /** By the criterion's id: the first attempt that meets it, and whether its check writes a file. */
  criteria: Record<string, { from: number; writes?: boolean }>;
  /** A probe that cannot tell exits with neither 0 nor 10. */
  blindProbe?: boolean;
  /** Whether one of its outputs is too large for the journal. */
  large?: boolean;
  /** Whether a person, or the guard's judge, accepts its changes to the checks. */
  consents?: boolean;
}

/** One thing that work does. A move with `before` does it only in the attempts before that one. */
export type Move =
  | { kind: 'write' | 'append' | 'remove'; file: string }
  | { kind: 'fail' | 'give-up' | 'tamper'; before: number }
  /** Fails in the first attempt of the group that has put its number in this variable. */
  | { kind: 'fail-group'; variable: string }
  | { kind: 'contend' | 'commit' }
  | { kind: 'step'; name: string; once: boolean; before: number; moves: Move[] }
  | { kind: 'loop'; rounds: number; position: string | null; moves: Move[] }
  | { kind: 'ask'; key: string }
  | ProjectMove
  | { kind: 'effect' };

export const TEXT = { type: 'string' } as const;
export const COMMAND = { script: 'scripted' };

const expressions = new Map<string, Expression>();

/** The same object for the same text, so that it is parsed once for all seeds. */
export function cel(text: string): Expression {
  if (!expressions.has(text)) expressions.set(text, { cel: text });
  return expressions.get(text);
}

export function planOf(stages: Stage[], rest: Partial<Plan> = {}): Plan {
  return {
    format: 1,
    name: 'simulated',
    description: null,
    root: '.',
    worktree: false,
    envFiles: [],
    inputs: {},
    outputs: {},
    checkpoint: { files: 'snapshot', include: [], exclude: [] },
    isolation: { link: [], copy: [], setup: null },
    keep: { runs: null, ageMs: null },
    secrets: [],
    budget: { timeMs: null, cost: null },
    hooks: { start: null, stop: null, waiting: null, env: {}, shell: null },
    requirements: [],
    stages,
    ...rest,
  };
}

export function stageOf(id: string, rest: Partial<Stage> = {}): Stage {
  return {
    // A copy, since the generator changes a stage's lists in place.
    ...structuredClone(DEFAULT_STAGE),
    id,
    work: { kind: 'run', command: COMMAND },
    outputs: { value: { ...TEXT, default: 'none' } },
    ...rest,
  };
}

export function criterionOf(id: string, kind: Criterion['evidence']['kind'], from: number): Criterion {
  const evidence = {
    expect: { kind: 'expect', expression: cel(`attempt >= ${from}`) },
    run: { kind: 'run', command: { script: id } },
    approve: { kind: 'approve', message: null },
  } as const;
  const retry = { attempts: 1, delayMs: 1000, backoff: 1 };
  return {
    id,
    text: id,
    evidence: evidence[kind],
    timeoutMs: null,
    ref: null,
    advisory: false,
    failsFirst: false,
    recheck: false,
    onFail: 'retry',
    retry,
  };
}
