// CEL reads `stages.run-tests` as a subtraction. These names are masked for the parser, letter for
// letter so that offsets hold, and the checker reads the real ones from the source.

/** A CEL string literal, or the start of one that never ends. */
export const STRING_LITERAL =
  /(?<!\w)[rR](?:"[^"\n]*"|'[^'\n]*')|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/;

const MEMBER = new RegExp(`${STRING_LITERAL.source}|(?<=\\.)([A-Za-z_][\\w-]*)`, 'g');
const KEYWORDS = ['in', 'true', 'false', 'null'];
const MAY_NEED_MASK = new RegExp(`-|\\.(?:${KEYWORDS.join('|')})\\b`);
const LONGEST_NAME = 200;

export function maskNames(source: string, declared: Set<string>, variables: Iterable<string>): string {
  if (!MAY_NEED_MASK.test(source)) return source;
  // The names that macros such as `all(x, …)` bind can be subtracted too.
  const operands = new Set([
    ...variables,
    ...Array.from(source.matchAll(/\(\s*(\w+)\s*,/g), ([, name]) => name),
  ]);
  const isOperand = (at: number): boolean => {
    const rest = source.slice(at, at + LONGEST_NAME);
    const word = /^\w*/.exec(rest)?.[0] ?? '';
    if (/^\d+$/.test(word)) return !/^\d+(?:\.[A-Za-z_]|-[A-Za-z_])/.test(rest);
    return word === '' || operands.has(word) || rest[word.length] === '(';
  };
  let masked = '';
  MEMBER.lastIndex = 0;
  for (let match = MEMBER.exec(source); match; match = MEMBER.exec(source)) {
    const { 1: run, index } = match;
    if (!run || !needsMask(run)) continue;
    const ends = [
      ...Array.from(run.slice(0, LONGEST_NAME).matchAll(/-/g), (hyphen) => hyphen.index),
      run.length,
    ];
    const known = ends.findLast((end) => declared.has(run.slice(0, end)));
    // An undeclared name is taken to run on until a real subtraction, so that a typo gives one error.
    const length =
      ends.find((end) => end >= (known ?? 0) && (end === run.length || isOperand(index + end + 1))) ??
      run.length;
    const name = run.slice(0, length);
    if (needsMask(name)) masked += source.slice(masked.length, index) + '_'.repeat(length);
    MEMBER.lastIndex = index + length;
  }
  return masked + source.slice(masked.length);
}

export function needsMask(name: string): boolean {
  return name.includes('-') || KEYWORDS.includes(name);
}
