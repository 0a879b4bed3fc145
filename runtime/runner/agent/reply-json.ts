// The JSON objects in an agent's text, fenced or not.
import type { Fields, Values } from '../../../compiler/plan';

/** Bounds the search, so that a reply full of braces cannot take long. */
const MOST_TRIES = 200;

export interface Written {
  value: Values;
  source: string;
}

/** Text that begins as an object does. It has no value if it is broken. */
interface Candidate {
  value?: Values;
  source: string;
  end: number;
}

/**
 * The object that gives these outputs, or else the likeliest try at it. It is known by its keys alone, so that a wrong
 * value is reported, and not passed over for an earlier draft.
 */
export function outputsIn(text: string, fields: Fields): Values | undefined {
  const names = Object.keys(fields);
  const required = names.filter((name) => fields[name]?.default === undefined);
  const all = candidatesIn(text);
  const naming = all.filter(({ value, source }) =>
    names.some((name) => (value ? Object.hasOwn(value, name) : source.includes(JSON.stringify(name)))),
  );
  const fits = ({ value, end }: Candidate): boolean =>
    !value ||
    (required.every((name) => Object.hasOwn(value, name)) &&
      // One that ends the reply is the answer even with a key too many.
      (Object.keys(value).every((key) => names.includes(key)) || /^[\s`]*$/.test(text.slice(end))));
  const empty = all.find(({ value }) => value && Object.keys(value).length === 0);
  return (naming.findLast(fits) ?? naming.at(-1) ?? empty ?? all.at(-1))?.value;
}

/** Every object, or none if the last is broken, since an earlier one is then not the answer. */
export function objectsIn(text: string): Written[] {
  const all = candidatesIn(text);
  return all.at(-1)?.value ? all.flatMap(({ value, source }) => (value ? { value, source } : [])) : [];
}

function candidatesIn(text: string): Candidate[] {
  const found: Candidate[] = [];
  const opening = /\{\s*["}]/g;
  for (let tries = 0, match = opening.exec(text); match; match = opening.exec(text)) {
    const end = tries < MOST_TRIES ? closingBrace(text, match.index) : text.length + 1;
    const source = text.slice(match.index, end);
    try {
      found.push({ value: JSON.parse(source), source, end });
    } catch {
      found.push({ source, end });
      tries++;
    }
    // No part of a broken object counts as one.
    opening.lastIndex = end;
  }
  return found;
}

/** Just past the brace that closes the one at `start`, or past the end. */
function closingBrace(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
  }
  return text.length + 1;
}
