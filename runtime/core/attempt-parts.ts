// The parts of an attempt's state that refer to no stage.

import type { Json, Values } from '../../compiler/plan';
import type { RestoreCause } from '../progress';
import type { Comparison } from './comparison';
import type { Failure, Finding, SecondResult } from './event-fields';

export interface Conversation {
  /** Null in a run from before that was recorded. */
  agent: string | null;
  /** The agent's own name for it. */
  id: string;
  /** Whether it has been given this attempt's message. */
  prompted: boolean;
  /** This attempt's tool calls that were seen to finish. */
  finished: string[];
  /** What people have decided and the agent has yet to use, by the tool call's signature. */
  permits: Map<string, { allowed: boolean; tool: string; comment?: string }>;
  /** The signature of the tool call that the run last paused before. */
  paused: string | null;
  cost: number;
}

export interface SavedProgress {
  steps: Map<string, Json>;
  saved: { state: Json; position: string | null } | null;
  answers: Map<string, Values>;
  written: string;
}

/** A limit that an agent has run into. */
export interface MetLimit {
  message: string;
  retryAt: number;
  /** How often the agent has been at it with no progress between, and how long those waits add up to. */
  count: number;
  waitedMs: number;
  /** Whether the wait is over, so that the agent may be tried. */
  over: boolean;
}

export interface GuardProgress {
  /** Null until the machine checks have passed, and again once they must be made anew. */
  comparison: Comparison | null;
  /** By the tree that was checked. */
  results: Map<string, SecondResult[]>;
  /** Whether a reader waits for the directory to itself. */
  needsLock: boolean;
  /** What a person or the guard's judge said of the changed checks. */
  ruling: Omit<Finding, 'tree'> | null;
  /** How the attempt fails, once the accepted checks are back. */
  refusal: Failure | null;
  /** Whether changed checks were accepted during this attempt. */
  accepted: boolean;
}

export interface Restore {
  cause: RestoreCause;
  tree: string;
  /** For a merge: only the paths in which this differs from `tree` are touched. */
  from?: string;
}
