import type { Json } from '../../compiler/plan';
import type { ActOf } from '../core/actions';
import type { EventOf, Finding, Tree, WorkResult } from '../core/events';
import type { Recorder } from '../recorder';
import type { Checkpoints } from '../workspace/checkpoints';
import type { Call } from './calls';

/** All that acts can touch. A command gives undefined when it was stopped before its end. */
export interface World {
  /** Null without file checkpoints. */
  files: Checkpoints | null;
  /** Paths that no restore touches: the pipeline's own sources, and what its hooks wrote. */
  spared: Set<string>;
  work(act: ActOf<'work'>, signal: AbortSignal, answer: Answer): Promise<WorkResult | undefined>;
  probe(act: ActOf<'probe'>, signal: AbortSignal): Promise<ProbeResult | undefined>;
  check(act: ActOf<'check'>, signal: AbortSignal): Promise<Omit<Finding, 'tree'> | undefined>;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

/**
 * Answers running work. Undefined means that the work is being ended, and its caller must not go on.
 * `written` is what the work has put in $PAWL_OUTPUT.
 */
export type Answer = (call: Call, written: string) => Promise<Json | undefined>;

/** A probe that finds the effect gives the work's result. */
export type ProbeResult = WorkResult | Pick<EventOf<'probe-finished'>, 'found' | 'message'>;

export interface ActContext {
  recorder: Recorder;
  world: World;
  signal: AbortSignal;
}

export async function snapshot({ files }: World): Promise<Tree> {
  return files ? files.snapshot() : null;
}
