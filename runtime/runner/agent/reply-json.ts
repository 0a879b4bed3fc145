import type { Values } from '../../../compiler/plan';

/** Bounds the search, so that a reply full of braces cannot take long. */
const MOST_TRIES = 200;

/** The last JSON object in an agent's text, fenced or not. */
export function lastObject(text: string): Values | undefined {
  let found: Values | undefined;
  const opening = /\{\s*["}]/g;
  for (let tries = 0, match = opening.exec(text); match && tries < MOST_TRIES; match = opening.exec(text)) {
    const end = closingBrace(text, match.index);
    try {
      found = JSON.parse(text.slice(match.index, end));
      opening.lastIndex = end;
    } catch {
      // An earlier object is not the answer if a later one is broken, and nor is a part of the broken one.
      found = undefined;
      tries++;
      if (end <= text.length) opening.lastIndex = end;
      else return undefined;
    }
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
