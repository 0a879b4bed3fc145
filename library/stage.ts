// `pawl/stage`: what a stage's work can ask of the run that it is in.
import { hash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Fields, Json } from '../compiler/plan';
import { problem } from '../runtime/errors';
import { callback, demand, json, oneOf, optional, shape } from '../runtime/errors/argument-rules';
import { Caller } from '../runtime/owner/mailbox/caller';
import type { Usage } from '../runtime/summary';
import { type Answers, type Questions, toFields } from './questions';
import { asText, copyOf, valuesOf } from './values';

export type { Answers, Json, Questions, Usage };

export interface StepContext {
  /** The step's idempotency key, which is the same each time that it runs. */
  key: string;
}

export interface StepOptions {
  /** `once` never runs again unless a person says so. The others run again if they were cut short. */
  effect?: 'none' | 'idempotent' | 'once';
  /** JSON that tells this step from others of its name, such as a tool's arguments. */
  action?: unknown;
}

/** A step that returns nothing gives null. */
// biome-ignore lint/suspicious/noConfusingVoidType: it is the result of a function that returns nothing
export type StepResult<T> = T extends undefined | void ? null : T;

export interface Restored<State> {
  state: State;
  position: string | null;
}

const STEP_OPTIONS = shape({ effect: optional(oneOf('none', 'idempotent', 'once')), action: optional(json) });

/** Aborts when the work is being ended. The process then has a second to tidy up. */
export const signal: AbortSignal = watchForEnd();

/** Runs `fn` and takes a checkpoint, or gives the result that it saved before. That must be JSON. */
export function step<T>(
  name: string,
  fn: (context: StepContext) => T | PromiseLike<T>,
  options?: StepOptions & { effect?: 'none' | 'idempotent' },
): Promise<StepResult<T>>;
/** A `once` step gives null if its result was lost and a person said that it took effect. */
export function step<T>(
  name: string,
  fn: (context: StepContext) => T | PromiseLike<T>,
  options: StepOptions,
): Promise<StepResult<T> | null>;
export async function step(
  name: string,
  fn: (context: StepContext) => unknown,
  options: StepOptions = {},
): Promise<unknown> {
  demand(callback, fn, 'fn');
  demand(STEP_OPTIONS, options, 'options');
  const action = copyOf(options.action ?? null, 'options.action');
  return new Caller(signal).step({ name, action, once: options.effect === 'once' }, async (key) =>
    copyOf((await fn({ key })) ?? null, `Step ${name}'s result`),
  );
}

/** Saves `state`, which must be JSON, with the files. `after-model` and `after-tools` obey `checkpoint.pause`. */
export async function checkpoint(state: unknown, position: string | null = null): Promise<void> {
  await new Caller(signal).call({ type: 'state-set', state: state as Json, position });
}

/** What `checkpoint` last saved in this attempt, or null. */
export async function restored<State = Json>(): Promise<Restored<State> | null> {
  return (await new Caller(signal).restored()) as Restored<State> | null;
}

/** Gives a person's answer. Until there is one, it ends the work, which starts again when there is. */
export function ask(key: string, message: string): Promise<string>;
export function ask<const Q extends Questions>(key: string, message: string, fields: Q): Promise<Answers<Q>>;
export async function ask(key: string, message: string, fields?: Questions): Promise<unknown> {
  const caller = new Caller(signal);
  if (fields === undefined) return caller.askText(key, message);
  return caller.ask(key, message, toFields(copyOf(fields, 'fields')) as unknown as Fields);
}

/** Stops the stage, with no retry. It does not return. */
export function giveUp(text: string): Promise<never>;
export async function giveUp(text: string): Promise<unknown> {
  return new Caller(signal).call({ type: 'give-up', message: text });
}

/** Adds to what the run has spent. */
export async function usage(spent: Usage): Promise<void> {
  await new Caller(signal).call({ type: 'usage', usage: spent });
}

/** Less than the owner's own grace, after which it kills. */
const TIDY_MS = 1000;

/** Turns the request to end, which is SIGTERM, into a signal that code can listen to. */
function watchForEnd(): AbortSignal {
  const controller = new AbortController();
  if (!process.env.PAWL_CALLER) return controller.signal;
  // First in line, so that it can count the listeners that remove themselves.
  process.prependOnceListener('SIGTERM', () => {
    // A listener takes away the default, which is to die. A program with one of its own has chosen that.
    if (process.listenerCount('SIGTERM') === 0) {
      const die = (): void => void process.kill(process.pid, 'SIGTERM');
      setTimeout(die, TIDY_MS).unref();
      process.once('beforeExit', die);
    }
    controller.abort();
  });
  return controller.signal;
}

/** Sets outputs of the stage, and keeps those that were set before. */
export function output(values: object): void {
  // A shell around the program may write to this file as well.
  const file = process.env.PAWL_OUTPUT;
  if (!file) throw problem('not-in-work');
  const checked = valuesOf(values, 'values');
  const written = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (written.trimStart().startsWith('{')) {
    writeFileSync(file, JSON.stringify({ ...JSON.parse(written.trim()), ...checked }));
    return;
  }
  const blocks = Object.entries(asText(checked)).map(([name, text]) => {
    const end = hash('sha256', text).slice(0, 16);
    return `\n${name}<<${end}\n${text}\n${end}\n`;
  });
  appendFileSync(file, blocks.join(''));
}
