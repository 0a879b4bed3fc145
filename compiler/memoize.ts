const MOST_TEXTS = 2000;
const LONGEST_TEXT = 1000;

/** Caches a pure function of text, since an editor compiles on every key press. Results must not be mutated. */
export function memoize<T extends object>(read: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_TEXT) return read(text);
    let result = results.get(text);
    if (!result) {
      // The text is copied, since a V8 substring would keep the whole file in memory.
      const copy: string = JSON.parse(JSON.stringify(text));
      result = read(copy);
      if (results.size >= MOST_TEXTS) results.clear();
      results.set(copy, result);
    }
    return result;
  };
}

/** Keeps only the latest result, for a long text that several readers take in turn. It must not be mutated. */
export function memoizeLatest<T>(read: (text: string) => T): (text: string) => T {
  let latest: { text: string; result: T } | undefined;
  return (text) => {
    if (latest?.text !== text) latest = { text, result: read(text) };
    return latest.result;
  };
}

/** Caches a pure function of an object, for as long as that object lives. */
export function memoizeWeakly<Key extends object, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new WeakMap<Key, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as T;
  };
}
