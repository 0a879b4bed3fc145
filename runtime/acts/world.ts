import type { ActOf } from '../core/actions';
import type { Finding, WorkResult } from '../core/events';
import type { Recorder } from '../recorder';
import type { Checkpoints } from '../workspace/checkpoints';

/** All that acts can touch. Work and checks give undefined when they were stopped before their end. */
export interface World {
  /** Null without file checkpoints. */
  files: Checkpoints | null;
  work(act: ActOf<'work'>, signal: AbortSignal): Promise<WorkResult | undefined>;
  check(act: ActOf<'check'>, signal: AbortSignal): Promise<Omit<Finding, 'tree'> | undefined>;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export interface ActContext {
  recorder: Recorder;
  world: World;
  signal: AbortSignal;
}

export async function snapshot({ files }: World): Promise<string | null> {
  return files ? files.snapshot() : null;
}
