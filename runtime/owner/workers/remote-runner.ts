// The runner of a worktree that is on a worker. What fails there is given as the act's own error.

import type { Json } from '../../../compiler/plan';
import type { ActOf } from '../../core/actions';
import { keepsFiles } from '../../core/conversation';
import type { WorkResult } from '../../core/event-fields';
import { attemptOf } from '../../core/stage-queries';
import { stageAt } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type {
  ActStart,
  AgentListener,
  AnswerCall,
  Checked,
  Done,
  Judgement,
  Runner,
} from '../../runner/runner';
import type { OwnerCall, WorkerAct } from '../../runner/temporal/protocol';
import { activityName } from './activity-name';
import { type Outcome, type Pool, RemoteWorktree, type Sending } from './remote-worktree';

/** Why an act gave no result, though its owner did not end it. */
export type Interruption = Exclude<Outcome, { result: unknown } | { failed: string }>;

/** Work that takes its worker down must not go round the whole pool for ever. */
export const MOST_LOSSES = 10;
export const KEEPS_LOSING = `It has lost ${MOST_LOSSES} workers in a row. See whether its work ends them, as by using up their memory.`;

export class RemoteRunner implements Runner {
  readonly excludedFromRestore = new Set<string>();
  readonly files: Checkpoints;
  /** By stage, until the owner has recorded them. */
  readonly interruptions = new Map<string, Interruption>();
  /** By the attempt's position. */
  private readonly losses = new Map<number | undefined, number>();

  constructor(readonly worktree: RemoteWorktree) {
    this.files = worktree.tree.files;
  }

  work(act: ActOf<'work'>, { signal }: ActStart, answer: AnswerCall): ReturnType<Runner['work']> {
    return this.send(act, { signal, answer: (call, id) => passOn(call, id, answer) }, failedWork);
  }

  prompt(
    act: ActOf<'prompt'>,
    { signal }: ActStart,
    answer: AnswerCall,
    listener: AgentListener,
  ): ReturnType<Runner['prompt']> {
    // An agent that was cut short may have written more than its last checkpoint has.
    const keep = keepsFiles(attemptOf(stageAt(this.worktree.pool.recorder.state.progress, act.stage)));
    return this.send(
      act,
      { signal, keep, answer: (call, id) => passOn(call, id, answer, listener) },
      failedWork,
    );
  }

  probe(): never {
    throw new Error('Work that runs once cannot run on a worker');
  }

  check(act: ActOf<'check'>, start: ActStart): ReturnType<Runner['check']> {
    if (act.job.recheck) return this.rechecker.check(act, start);
    return this.send(act, start, (message) => failedCheck(act, message));
  }

  async judge(act: ActOf<'judge'>, start: ActStart): ReturnType<Runner['judge']> {
    if (act.job.recheck) return this.rechecker.judge(act, start);
    const done = await this.send<Judgement>(act, start, (message) => failedCheck(act, message));
    if (done && (done.result.findings || start.signal.aborted)) return done;
    // An earlier owner stopped it, and may not have lived to record what it cost.
    if (done) this.interruptions.set(act.stage, 'stopped');
    return { result: done?.result ?? {}, tree: start.tree };
  }

  async requirements(act: ActOf<'requirements'>, start: ActStart): ReturnType<Runner['requirements']> {
    type Read = Awaited<ReturnType<Runner['requirements']>>;
    return (await this.send<Read>(act, start, (message) => ({ ok: false, message })))?.result;
  }

  private get rechecker(): Pick<Runner, 'check' | 'judge'> {
    return rechecker(this.worktree.pool, this.worktree.placement.queue);
  }

  private async send<R>(
    act: WorkerAct,
    sending: Omit<Sending, 'name'>,
    failed: (message: string) => R,
  ): Promise<Done<R> | undefined> {
    const { tree, pool } = this.worktree;
    const { state } = pool.recorder;
    const attempt = stageAt(state.progress, act.stage).attempt?.position;
    const losses = this.losses.get(attempt) ?? 0;
    if (losses >= MOST_LOSSES) return { result: failed(KEEPS_LOSING), tree: tree.current };
    const outcome = await this.worktree.perform(act, {
      ...sending,
      name: activityName(state, act, tree.current),
    });
    if (outcome !== 'stopped' && !('lost' in outcome))
      return {
        result: 'failed' in outcome ? failed(outcome.failed) : (outcome.result as R),
        tree: tree.current,
      };
    if (outcome !== 'stopped') this.losses.set(attempt, losses + 1);
    if (outcome !== 'stopped' || !sending.signal.aborted) this.interruptions.set(act.stage, outcome);
    return undefined;
  }
}

/** Checks the files that it is given in a new worktree, and so leaves them as they are. */
export function rechecker(pool: Pool, queue: string): Pick<Runner, 'check' | 'judge'> {
  async function send(
    act: ActOf<'check' | 'judge'>,
    { tree, signal }: ActStart,
  ): Promise<Done<Checked> | undefined> {
    if (!tree) throw new Error('A worktree needs file checkpoints');
    const worktree = new RemoteWorktree(pool, { stage: act.stage, queue, from: tree }, tree);
    for (let losses = 0; losses < MOST_LOSSES && !signal.aborted; losses++) {
      const outcome = await worktree
        .perform(act, { name: 'recheck', signal })
        .finally(() => worktree.release());
      if (outcome === 'stopped' || 'lost' in outcome) continue;
      return {
        result: 'failed' in outcome ? failedCheck(act, outcome.failed) : (outcome.result as Checked),
        tree,
      };
    }
    return signal.aborted ? undefined : { result: failedCheck(act, KEEPS_LOSING), tree };
  }
  return {
    check: send,
    judge: async (act, start) => (await send(act, start)) ?? { result: {}, tree: start.tree },
  };
}

function failedWork(message: string): WorkResult {
  return { failure: { kind: 'error', message } };
}

function failedCheck({ criteria }: ActOf<'check' | 'judge'>, message: string): Checked {
  return { findings: criteria.map(({ id }) => [id, { verdict: 'error', message }]), didNotRun: true };
}

async function passOn(
  call: OwnerCall,
  id: string,
  answer: AnswerCall,
  listener?: AgentListener,
): Promise<Json | undefined> {
  if (call.type === 'stage') return answer(call.call, call.written, id);
  if (call.type === 'opened') return (await listener?.opened(call.conversation)) || undefined;
  if (call.type === 'permit') return listener?.permit(call.tool);
  if (call.type === 'tool-finished') listener?.toolFinished(call.title, call.othersRunning);
  if (call.type === 'cost') listener?.costReported(call.total, id);
  if (call.type === 'tokens') listener?.tokensReported(call.count, id);
  return null;
}
