import { runInNewContext } from 'node:vm';
import type { ParseResult } from '@marcbachmann/cel-js';
import type { Result } from '../diagnostic';
import type { Expression, Json, Template, Value, Values } from '../plan';
import { quote, valueText } from '../reporting/wording';
import type { Sealer } from '../values/sealed-numbers';
import { cel, summarize } from './cel';
import { lazyList, lazyMap, ValueReader } from './read-values';

/** Its lists and objects must never be changed in place, since what was read of them is kept. */
export interface Scope {
  inputs: Values;
  run: { id: string };
  stage?: { path: string };
  attempt?: number;
  feedback?: string;
  outputs?: Values;
  item?: Json;
  index?: number;
  /** With it, an expression reads a sealed number as the number, and what it gives is sealed again. */
  sealer?: Sealer;
  stages: (id: string) => StageValues | undefined;
}

interface StageValues {
  status: string;
  outputs: Values;
  artifacts: string;
  reply: string;
  /** Only those that an expression reads are asked for, since each of many instances may read one. */
  results?: Pick<Json[], 'length' | 'at'>;
}

const MATCH_TIMEOUT_MS = 5000;

const programs = new WeakMap<Expression, ParseResult>();

export function evaluate(expression: Expression, scope: Scope, timeoutMs?: number): Result<Json> {
  return withNumbersOpen(scope, (reader) => evaluateOpen(expression, scope, reader, timeoutMs));
}

function withNumbersOpen<T>({ sealer }: Scope, body: (reader: ValueReader) => Result<T>): Result<T> {
  const reader = new ValueReader(sealer);
  const result = body(reader);
  if (!sealer || !reader.openedNumber) return result;
  return result.ok
    ? { ok: true, value: sealer.seal(result.value) }
    : { ok: false, message: sealer.seal(result.message) };
}

function evaluateOpen(
  expression: Expression,
  scope: Scope,
  reader: ValueReader,
  timeoutMs?: number,
): Result<Json> {
  try {
    const program = programs.get(expression) ?? cel().parse(expression.cel);
    programs.set(expression, program);
    const run = (): unknown => program(variables(scope, reader));
    // A regular expression can backtrack for years, and only a `vm` timeout can interrupt it.
    const timeout = timeoutMs ?? (expression.cel.includes('matches') ? MATCH_TIMEOUT_MS : undefined);
    const value = timeout ? runInNewContext('run()', { run }, { timeout }) : run();
    return { ok: true, value: fromCel(value) };
  } catch (error) {
    const text = quote(expression.source ?? expression.cel);
    return { ok: false, message: `The expression ${text} cannot be evaluated: ${summarize(error)}.` };
  }
}

/** Checks the type again: a value from an untyped list or object must not be taken for false. */
export function evaluateCondition(expression: Expression, scope: Scope): Result<boolean> {
  const result = evaluate(expression, scope);
  if (!result.ok) return result;
  if (typeof result.value === 'boolean') return { ok: true, value: result.value };
  const [text, value] = [expression.source ?? expression.cel, JSON.stringify(result.value)].map((part) =>
    quote(part),
  );
  return { ok: false, message: `The expression ${text} must be true or false, but is ${value}.` };
}

/** A template that is a single expression keeps that value's type. */
export function renderValue(template: Template, scope: Scope): Result<Json> {
  const [only] = template;
  return template.length === 1 && typeof only === 'object'
    ? evaluate(only, scope)
    : renderText(template, scope);
}

export function renderData(value: Value, scope: Scope): Result<Json> {
  if ('literal' in value) return { ok: true, value: value.literal };
  if ('template' in value) return renderValue(value.template, scope);
  const entries: [string, Json][] = [];
  for (const [key, part] of Object.entries('items' in value ? value.items : value.fields)) {
    const result = renderData(part, scope);
    if (!result.ok) return result;
    entries.push([key, result.value]);
  }
  return {
    ok: true,
    value: 'items' in value ? entries.map(([, item]) => item) : Object.fromEntries(entries),
  };
}

/** Values other than strings are written as JSON. */
export function renderText(template: Template, scope: Scope): Result<string> {
  return withNumbersOpen(scope, (reader) => {
    let text = '';
    for (const part of template) {
      const result: Result<Json> =
        typeof part === 'string' ? { ok: true, value: part } : evaluateOpen(part, scope, reader);
      if (!result.ok) return result;
      text += valueText(result.value);
    }
    return { ok: true, value: text };
  });
}

function variables(
  { stages, attempt, index, sealer: _sealer, ...values }: Scope,
  reader: ValueReader,
): Map<string, unknown> {
  const plain: Record<string, Json | undefined> = values;
  return lazyMap((name) => {
    if (name === 'stages') return lazyMap((id) => stageValue(stages(id), reader));
    if (name === 'attempt') return attempt === undefined ? undefined : BigInt(attempt);
    if (name === 'index') return index === undefined ? undefined : BigInt(index);
    return Object.hasOwn(plain, name) ? reader.read(plain[name]) : undefined;
  });
}

function stageValue(stage: ReturnType<Scope['stages']>, reader: ValueReader): unknown {
  if (!stage) return undefined;
  const { results, ...fields } = stage;
  const value = reader.readFields(fields);
  return results
    ? value.set(
        'results',
        lazyList(results.length, (at) => reader.read(results.at(at))),
      )
    : value;
}

/** Throws on a value that JSON cannot hold. */
function fromCel(value: unknown): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new Error(`the result is ${value}, as after a division by zero`);
    return value + 0;
  }
  if (typeof value === 'bigint') {
    if (!Number.isSafeInteger(Number(value))) throw new Error(`${value} is too large to keep exactly`);
    return Number(value);
  }
  if (Array.isArray(value)) return value.map(fromCel);
  if (value instanceof Map) return fromEntries([...value]);
  if (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype) {
    return fromEntries(Object.entries(value));
  }
  throw new Error('the result is not a string, number, boolean, list or object');
}

function fromEntries(entries: [unknown, unknown][]): Json {
  return Object.fromEntries(entries.map(([key, inner]) => [String(key), fromCel(inner)]));
}
