// Answers what running work asks of its owner: steps, saved state, questions and giving up.

import type { Json } from '../../../compiler/plan';
import type { Job } from '../../core/actions';
import { doubtRequest, missingFiles, nextForStep } from '../../core/decide/once-effects';
import type { InnerCheckpoint, WorkResult } from '../../core/event-fields';
import type { EventOf } from '../../core/events';
import { diff } from '../../core/json-patch';
import { same } from '../../core/plan-diff';
import { fixKeys, stepId, stepKey } from '../../core/render/idempotency-key';
import { attemptOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import type { AnswerCall } from '../../runner/runner';
import type { Call, StepCall } from '../../runner/stage-calls';
import { TaskQueue } from '../../system/queue';
import type { Share } from '../sharing/share';
import type { ActContext } from './act-context';
import { runnerOf } from './act-context';
import { withFiles } from './effect-files';
import { snapshotWithoutTicks } from './ticks';
import { recordUsage } from './usage';

/** Without a reason, each abort would make an error and collect its stack. */
const WORK_OVER = new DOMException('The work is over.', 'AbortError');

type Question = Pick<EventOf<'request-opened'>, 'request' | 'about'>;

/** Why the handler had the work ended. */
export type Interruption = { result: WorkResult } | { question?: Question };

export class CallHandler {
  private interruption: Interruption | undefined;
  private failure: { error: unknown } | undefined;
  private readonly ending = new AbortController();
  private readonly closing = new AbortController();
  readonly node: StageState;
  private readonly openSteps = new Set<string>();
  private readonly queue = new TaskQueue();

  constructor(
    private readonly job: Job,
    readonly context: ActContext,
  ) {
    this.node = stageAt(context.recorder.state.progress, job.stage);
    context.signal.addEventListener('abort', () => this.ending.abort());
    if (context.signal.aborted) this.ending.abort();
  }

  /** Aborted when the work must end, for the run's reasons or the handler's. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  readonly answer: AnswerCall = (call, written, report) =>
    this.inTurn(() => this.handle(call, written, report));

  /** Calls are handled one at a time, and answered only once what they recorded is on disk. */
  inTurn<T>(step: () => Promise<T>): Promise<T | undefined> {
    return this.queue.run(async () => {
      try {
        // Nothing is saved while the work is being ended, since its other files may be half written.
        const value = this.signal.aborted ? undefined : await step();
        this.context.recorder.flush();
        this.context.wake();
        return this.signal.aborted ? undefined : value;
      } catch (error) {
        this.failure ??= { error };
        this.ending.abort();
        return undefined;
      }
    });
  }

  /** Waits for the last answer. Gives why the handler ended the work, if it did. */
  async close(): Promise<Interruption | undefined> {
    this.closing.abort(WORK_OVER);
    await this.queue.idle();
    // The work is over, so nothing may go on waiting on its behalf.
    this.ending.abort(WORK_OVER);
    if (this.failure) throw this.failure.error;
    return this.interruption;
  }

  private async handle(call: Call, written: string, report?: string): Promise<Json | undefined> {
    const { recorder } = this.context;
    const stage = this.node.path;
    const { savedProgress } = attemptOf(this.node);
    switch (call.type) {
      case 'step-begin':
        return this.beginStep(call);
      case 'step-failed':
        this.openSteps.delete(stepId(recorder.state, this.node, call));
        return null;
      case 'step-end': {
        const id = stepId(recorder.state, this.node, call);
        this.openSteps.delete(id);
        await this.checkpoint({ name: call.name, step: { id, value: call.value, once: call.once } }, written);
        return this.pauseIfAsked();
      }
      case 'state-get':
        return savedProgress?.saved ?? null;
      case 'state-set': {
        const saved = savedProgress?.saved;
        // Work that saves what it has just restored must get past the boundary that it paused at.
        const repeated = saved?.position === call.position && same(saved.state, call.state);
        await this.checkpoint({ name: call.position, state: diff(saved?.state, call.state) }, written);
        const byPolicy = this.node.stage.pause.some((boundary) => boundary === call.position);
        if (byPolicy && !repeated) recorder.record({ type: 'pause-requested' });
        return this.pauseIfAsked();
      }
      case 'ask': {
        const answer = savedProgress?.answers.get(call.key);
        if (answer) return answer;
        await this.checkpoint({ name: call.key }, written);
        const request = { kind: 'question', message: call.message, fields: call.fields } as const;
        return this.end({ question: { request, about: call.key } });
      }
      case 'give-up':
        return this.end({
          result: { failure: { kind: 'gave-up', message: `The work gave up: ${call.message}` } },
        });
      case 'usage':
        recordUsage(recorder, { stage, usage: call.usage, report });
        return null;
    }
  }

  private async beginStep({ name, action, once }: StepCall): Promise<Json | undefined> {
    const { recorder } = this.context;
    const id = stepId(recorder.state, this.node, { name, action });
    for (const event of fixKeys(recorder.state)) recorder.record(event);
    if (once && nextForStep(recorder.state, this.node, id, once) === 'run') {
      if (recorder.share && !(await this.awaitRemote(recorder.share, 'beforeEffect', id))) return undefined;
      for (const event of this.context.world.family?.claim(this.node, id) ?? []) recorder.record(event);
    }
    const course = nextForStep(recorder.state, this.node, id, once);
    if (typeof course === 'object') {
      await this.bringBackStep(name, id, course.value);
      return course;
    }
    if (course === 'doubt') {
      const request = doubtRequest(recorder.state, id, `Step ${name} of ${this.node.path}`, { step: name });
      return this.end({ question: { request, about: id } });
    }
    const stage = this.node.path;
    if (once)
      recorder.record({
        type: 'step-started',
        stage,
        step: id,
        name,
        tree: await snapshotWithoutTicks(this.context, this.node),
      });
    if (once && recorder.share && !(await this.awaitRemote(recorder.share, 'claimEffect', id)))
      return undefined;
    this.openSteps.add(id);
    return { key: stepKey(this.job, id) };
  }

  /** False if the work has ended meanwhile, as by its timeout. */
  private awaitRemote(share: Share, until: 'beforeEffect' | 'claimEffect', step: string): Promise<boolean> {
    this.context.recorder.flush();
    return share[until](step, AbortSignal.any([this.signal, this.closing.signal]));
  }

  private async bringBackStep(name: string, id: string, value: Json): Promise<void> {
    const { recorder, world } = this.context;
    const { files } = runnerOf(world, this.node.directory);
    const missing = missingFiles(recorder.state, this.node, id);
    const effect = recorder.state.effects.get(id);
    if (files && effect?.run && !effect.files)
      recorder.noticeOnce(
        'warning',
        `Run ${effect.run} did step ${name} of ${this.node.path}, and Pawl has no record of any files that it wrote. They are not here.`,
      );
    if (!files || !missing) return;
    const result = await withFiles(files, missing, { outputs: {} });
    if (result.failure) this.end({ result });
    else await this.checkpoint({ name, step: { id, value, once: true } });
  }

  async checkpoint(saved: InnerCheckpoint, written?: string): Promise<void> {
    const tree = await snapshotWithoutTicks(this.context, this.node);
    const changed = written !== undefined && written !== (attemptOf(this.node).savedProgress?.written ?? '');
    const stage = this.node.path;
    this.context.recorder.record({
      type: 'checkpoint-taken',
      stage,
      tree,
      ...saved,
      ...(changed && { written }),
    });
  }

  /** Ends the work if the run is pausing or a message has come, but not while another of its steps is open. */
  pauseIfAsked(): null | undefined {
    const asked = this.context.recorder.state.pausing || this.node.attempt?.untold;
    return asked && this.openSteps.size === 0 ? this.end({}) : null;
  }

  private end(interruption: Interruption): undefined {
    this.interruption = interruption;
    this.ending.abort();
    return undefined;
  }
}
