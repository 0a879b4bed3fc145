// How work that is running reaches its owner.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fields, Json, Values } from '../../../compiler/plan';
import { problem, storeError } from '../../errors';
import type { Call, SavedState, StepCall } from '../../runner/stage-calls';
import { checkCall } from '../../runner/stage-calls';
import { lockFile } from '../../store/layout';
import { isLocked } from '../../store/lock';
import { send } from './send';

type CallReply = { value: Json } | { ending: true };

/** Work that lost its owner is ended within 5 s. What outlives that was left behind by work that finished. */
const ORPHAN_MS = 10_000;
const RETRY_MS = 250;

export class Caller {
  private readonly dir: string;
  private readonly token: string;

  /** Once `ending` is aborted, a call that will never return no longer keeps the process alive. */
  constructor(private readonly ending?: AbortSignal) {
    const { PAWL_RUN_DIR, PAWL_CALLER } = process.env;
    if (!PAWL_RUN_DIR || !PAWL_CALLER) throw problem('not-in-work');
    this.dir = PAWL_RUN_DIR;
    this.token = PAWL_CALLER;
  }

  /** Gives the step's saved result, or else saves the one that `perform` gives. */
  async step(step: StepCall, perform: (key: string) => Promise<Json>): Promise<Json> {
    const course = (await this.call({ type: 'step-begin', ...step })) as { value: Json } | { key: string };
    if ('value' in course) return course.value;
    try {
      const value = await perform(course.key);
      await this.call({ type: 'step-end', ...step, value });
      return value;
    } catch (error) {
      await this.call({ type: 'step-failed', ...step });
      throw error;
    }
  }

  restored(): Promise<SavedState | null> {
    return this.call({ type: 'state-get' }) as Promise<SavedState | null>;
  }

  ask(key: string, message: string, fields: Fields): Promise<Values> {
    return this.call({ type: 'ask', key, message, fields }) as Promise<Values>;
  }

  async askText(key: string, message: string): Promise<string> {
    const { answer } = await this.ask(key, message, { answer: { type: 'string' } });
    if (typeof answer === 'string') return answer;
    throw problem('invalid-argument', {
      flaw: `The key "${key}" belongs to another question. Choose a new one.`,
    });
  }

  /** Never returns to work that is being ended: it could take any answer, even an error, as leave to go on. */
  async call(call: Call): Promise<Json> {
    checkCall(call);
    const message = { type: 'call', caller: this.token, call };
    const owned = (): boolean => isLocked(lockFile(this.dir));
    let ended = false;
    for (let orphanedMs = 0; orphanedMs < ORPHAN_MS; orphanedMs = owned() ? 0 : orphanedMs + RETRY_MS) {
      if (!ended && orphanedMs === 0) {
        const reply = await send(this.dir, message, owned).catch((error) => {
          throw storeError(error, this.dir);
        });
        const answer = reply?.value as CallReply | undefined;
        if (answer && 'value' in answer) return answer.value;
        ended = answer !== undefined;
      }
      await sleep(RETRY_MS, undefined, { signal: this.ending }).catch(() => new Promise(() => {}));
    }
    throw problem('not-in-work');
  }
}
