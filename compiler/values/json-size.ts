// How large JSON is, from its text. Parsing takes up to a hundred bytes of memory for each byte, so limits come first.

const [QUOTE, BACKSLASH, SPACE, LETTER_U] = [0x22, 0x5c, 0x20, 0x75];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** `characters` leaves out the space between tokens, and counts an escape as one. It stops once past `most`. */
export function sizeOfJson(text: string, most = text.length): { characters: number; depth: number } {
  let [characters, depth, open, inString] = [0, 0, 0, false];
  for (let at = 0; at < text.length && characters <= most; at++) {
    const code = text.charCodeAt(at);
    if (inString || code > SPACE) characters++;
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at += text.charCodeAt(at + 1) === LETTER_U ? 5 : 1;
    else if (inString) continue;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) depth = Math.max(depth, ++open);
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) open--;
  }
  return { characters, depth };
}
