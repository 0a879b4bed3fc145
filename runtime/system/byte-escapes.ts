// Any bytes as a string that survives JSON, and back: for file names, and for a step's output. UTF-8 stays readable,
// so that a secret in it can be found. Any other byte becomes a lone surrogate, which no UTF-8 decodes to.
import { isUtf8 } from 'node:buffer';

const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;

export function escapeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at] ?? 0;
    const length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (length === 1 || isUtf8(bytes.subarray(at, at + length))) at += length;
    else {
      parts.push(bytes.toString('utf8', start, at), String.fromCharCode(ESCAPE + lead));
      start = ++at;
    }
  }
  return parts.join('') + bytes.toString('utf8', start);
}

export function unescapeBytes(text: string): Buffer {
  if (!ESCAPED.test(text)) return Buffer.from(text);
  const bytes = Buffer.alloc(Buffer.byteLength(text));
  let length = 0;
  for (const [index, part] of text.split(ESCAPED).entries()) {
    if (index % 2) bytes[length++] = part.charCodeAt(0) - ESCAPE;
    else length += bytes.write(part, length);
  }
  return bytes.subarray(0, length);
}
