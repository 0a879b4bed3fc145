// Asks the CEL library which operators and functions take which types, by checking a sample call.
import { cel } from './cel';
import { DYN, type Type } from './types';

const SAMPLES = {
  string: '""',
  int: '0',
  uint: '0u',
  double: '0.0',
  bool: 'true',
  null: 'null',
  bytes: 'b""',
  timestamp: 'timestamp(0)',
  duration: 'duration("")',
  type: 'type(0)',
  dyn: 'dyn(0)',
};

const MOST_CACHED = 10_000;
const results = new Map<string, Type | undefined>();

export function sample(type: Type): string {
  if (type.kind === 'list') return `[${sample(type.element)}]`;
  if (type.kind === 'members') return '{dyn(0): dyn(0)}';
  return 'element' in type ? `{dyn(0): ${sample(type.element)}}` : `(${SAMPLES[type.kind]})`;
}

/** The type of an expression made of samples, or undefined if nothing takes those types. */
export function resultOf(expression: string): Type | undefined {
  if (!results.has(expression)) {
    if (results.size >= MOST_CACHED) results.clear();
    const { type } = cel().check(expression);
    results.set(expression, type === undefined ? undefined : fromName(type));
  }
  return results.get(expression);
}

function fromName(name: string): Type {
  if (name.startsWith('list')) return { kind: 'list', element: fromName(name.slice('list<'.length, -1)) };
  if (name.startsWith('map')) return { kind: 'map', element: DYN };
  const kind = name.replace('google.protobuf.', '').toLowerCase();
  return isSampled(kind) ? { kind } : DYN;
}

function isSampled(kind: string): kind is keyof typeof SAMPLES {
  return Object.hasOwn(SAMPLES, kind);
}

/** Each function's name, with the ways to call it. */
export function signatures(): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { name, receiverType, params } of cel().getDefinitions().functions) {
    const call = `${receiverType ? `${receiverType}.` : ''}${name}(${params.map(({ type }) => type).join(', ')})`;
    found.set(name, [...(found.get(name) ?? []), call]);
  }
  return found;
}
