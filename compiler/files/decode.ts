import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * Decodes a file as UTF-8, or as UTF-16 if its byte-order mark says so. Bytes that are not text become U+FFFD,
 * and `lossy` tells that from a U+FFFD that a UTF-8 file really holds.
 */
export function decodeText(bytes: Uint8Array): { text: string; lossy: boolean } {
  const text = legacyHookDecode(bytes);
  return { text, lossy: text.includes('\ufffd') && !isUtf8(bytes) };
}
