const MOST_TEXTS = 2000;
const LONGEST_TEXT = 1000;

/** An editor compiles a file after each key press, when all its texts but one are as before. Never change a result. */
export function memoize<T extends object>(read: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_TEXT) return read(text);
    let result = results.get(text);
    if (!result) {
      // V8's slice of a file would keep the whole file in memory.
      const copy: string = JSON.parse(JSON.stringify(text));
      result = read(copy);
      if (results.size >= MOST_TEXTS) results.clear();
      results.set(copy, result);
    }
    return result;
  };
}
