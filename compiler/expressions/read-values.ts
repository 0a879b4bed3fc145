// A run's values in the form that CEL takes. Reading one item costs the same however long its list is.
import type { Json } from '../plan';
import type { Sealer } from '../values/sealed-numbers';

type Known = WeakMap<object, { value: unknown; openedNumber: boolean }>;

const NO_SEALER = {};
const knownBySealer = new WeakMap<object, Known>();

/** Serves one evaluation. A list or object is converted once for all of them. */
export class ValueReader {
  /** Whether anything that was read holds a sealed number. */
  openedNumber = false;
  readonly #known: Known;

  constructor(private readonly sealer: Sealer | undefined) {
    this.#known = knownBySealer.get(sealer ?? NO_SEALER) ?? new WeakMap();
    knownBySealer.set(sealer ?? NO_SEALER, this.#known);
  }

  read(value: Json | undefined): unknown {
    if (typeof value === 'string') {
      const open = this.sealer?.openNumber(value) ?? value;
      this.openedNumber ||= open !== value;
      return open;
    }
    if (value === null || typeof value !== 'object') return value;
    let known = this.#known.get(value);
    if (!known) {
      const inner = new ValueReader(this.sealer);
      const converted = Array.isArray(value)
        ? value.map((item) => inner.read(item))
        : inner.readFields(value);
      known = { value: converted, openedNumber: inner.openedNumber };
      this.#known.set(value, known);
    }
    this.openedNumber ||= known.openedNumber;
    return known.value;
  }

  /** Objects become maps, since CEL would take a field named `constructor` for the object's class. */
  readFields(fields: Record<string, Json>): Map<string, unknown> {
    return new Map(Object.entries(fields).map(([key, value]) => [key, this.read(value)]));
  }
}

/** It is a real Map, since the CEL library recognises maps by their exact class. */
export function lazyMap(fetch: (key: string) => unknown): Map<string, unknown> {
  const fetched = new Map<string, unknown>();
  const get = (key: string): unknown => {
    if (!fetched.has(key)) fetched.set(key, fetch(key));
    return fetched.get(key);
  };
  return Object.assign(new Map<string, unknown>(), { get });
}

/** An array that fetches each item when it is first read. */
export function lazyList(length: number, fetch: (index: number) => unknown): unknown[] {
  const fetched = new Map<string | symbol, unknown>();
  const isItem = (key: string | symbol): boolean =>
    typeof key === 'string' && /^\d+$/.test(key) && Number(key) < length;
  return new Proxy<unknown[]>([], {
    has: (array, key) => isItem(key) || key in array,
    get(array, key) {
      if (key === 'length') return length;
      if (!isItem(key)) return Reflect.get(array, key);
      if (!fetched.has(key)) fetched.set(key, fetch(Number(key)));
      return fetched.get(key);
    },
  });
}
