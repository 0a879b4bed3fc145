import { runInNewContext } from 'node:vm';
import type { ParseResult } from '@marcbachmann/cel-js';
import type { Result } from '../diagnostic';
import type { Expression, Json, Template, Value, Values } from '../plan';
import { quote, valueText } from '../reporting/wording';
import type { Sealer } from '../values/sealed-numbers';
import { cel, summarize } from './cel';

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
  stages: (
    id: string,
  ) => { status: string; outputs: Values; artifacts: string; reply: string; results?: Json[] } | undefined;
}

const MATCH_TIMEOUT_MS = 5000;

const programs = new WeakMap<Expression, ParseResult>();

export function evaluate(expression: Expression, scope: Scope, timeoutMs?: number): Result<Json> {
  return withNumbersOpen(scope, (open) => evaluateOpen(expression, scope, open, timeoutMs));
}

type Open = (text: string) => Json;

function withNumbersOpen<T>({ sealer }: Scope, body: (open: Open) => Result<T>): Result<T> {
  let opened = false;
  const result = body((text) => {
    const value = sealer?.openNumber(text) ?? text;
    opened ||= value !== text;
    return value;
  });
  if (!sealer || !opened) return result;
  return result.ok
    ? { ok: true, value: sealer.seal(result.value) }
    : { ok: false, message: sealer.seal(result.message) };
}

function evaluateOpen(expression: Expression, scope: Scope, open: Open, timeoutMs?: number): Result<Json> {
  try {
    const program = programs.get(expression) ?? cel().parse(expression.cel);
    programs.set(expression, program);
    const run = (): unknown => program(variables(scope, open));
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
  return withNumbersOpen(scope, (open) => {
    let text = '';
    for (const part of template) {
      const result: Result<Json> =
        typeof part === 'string' ? { ok: true, value: part } : evaluateOpen(part, scope, open);
      if (!result.ok) return result;
      text += valueText(result.value);
    }
    return { ok: true, value: text };
  });
}

function variables(
  { stages, attempt, index, sealer: _sealer, ...values }: Scope,
  open: Open,
): Map<string, unknown> {
  const plain: Record<string, Json | undefined> = values;
  return lookup((name) => {
    if (name === 'stages') return lookup((id) => toCel(stages(id), open));
    if (name === 'attempt') return attempt === undefined ? undefined : BigInt(attempt);
    if (name === 'index') return index === undefined ? undefined : BigInt(index);
    return Object.hasOwn(plain, name) ? toCel(plain[name], open) : undefined;
  });
}

/** A lazy map. It is a real Map, since the CEL library recognises maps by their exact class. */
function lookup(fetch: (key: string) => unknown): Map<string, unknown> {
  const fetched = new Map<string, unknown>();
  const get = (key: string): unknown => {
    if (!fetched.has(key)) fetched.set(key, fetch(key));
    return fetched.get(key);
  };
  return Object.assign(new Map<string, unknown>(), { get });
}

/** Objects become maps, since CEL would take a field named `constructor` for the object's class. */
function toCel(value: Json | undefined, open?: Open): unknown {
  if (open && typeof value === 'string') return open(value);
  if (Array.isArray(value)) return value.map((item) => toCel(item, open));
  if (value === null || typeof value !== 'object') return value;
  return new Map(Object.entries(value).map(([key, inner]) => [key, toCel(inner, open)]));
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
