import type { Values } from '../../../compiler/plan';

/** Bounds the search, so that a reply full of braces cannot take long. */
const MOST_TRIES = 200;

/** The last JSON object in an agent's text, fenced or not. */
export function lastObject(text: string): Values | undefined {
  return objectsIn(text).at(-1)?.value;
}

export interface Written {
  value: Values;
  source: string;
}

/** Every JSON object in it, or none if the last is broken. */
export function objectsIn(text: string): Written[] {
  const found: Written[] = [];
  let broken = false;
  const opening = /\{\s*["}]/g;
  for (let tries = 0, match = opening.exec(text); match && tries < MOST_TRIES; match = opening.exec(text)) {
    const end = closingBrace(text, match.index);
    try {
      const source = text.slice(match.index, end);
      found.push({ value: JSON.parse(source), source });
      broken = false;
      opening.lastIndex = end;
    } catch {
      // An earlier object is not the answer if a later one is broken, and nor is a part of the broken one.
      broken = true;
      tries++;
      if (end <= text.length) opening.lastIndex = end;
      else return [];
    }
  }
  return broken ? [] : found;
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
