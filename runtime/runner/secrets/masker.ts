const MASK = Buffer.from('***');

/** Masks texts in a stream of bytes, however the stream is cut into chunks. */
export class Masker {
  private readonly texts: Buffer[];
  /** The end of the stream so far, which may be the start of a text, and how much of it is masked already. */
  private held: Buffer = Buffer.alloc(0);
  private masked = 0;

  constructor(texts: string[]) {
    this.texts = texts.map((text) => Buffer.from(text));
  }

  /** Gives the bytes that are now safe to show. */
  push(chunk: Buffer, last = false): Buffer {
    if (this.texts.length === 0) return chunk;
    const bytes = Buffer.concat([this.held, chunk]);
    const cut = last ? bytes.length : Math.min(...this.texts.map((text) => unfinishedAt(bytes, text)));
    const parts: Buffer[] = [];
    let done = this.masked;
    for (const [start, end] of this.occurrences(bytes, cut)) {
      if (start >= done) parts.push(bytes.subarray(done, start), MASK);
      done = Math.max(done, end);
    }
    parts.push(bytes.subarray(done, Math.max(done, cut)));
    this.held = bytes.subarray(cut);
    this.masked = Math.max(0, done - cut);
    return Buffer.concat(parts);
  }

  /** Those that start before `cut`, overlapping ones too, in order. */
  private occurrences(bytes: Buffer, cut: number): [number, number][] {
    const found: [number, number][] = [];
    for (const text of this.texts) {
      for (let at = bytes.indexOf(text); at >= 0 && at < cut; at = bytes.indexOf(text, at + 1)) {
        found.push([at, at + text.length]);
      }
    }
    return found.sort((a, b) => a[0] - b[0]);
  }
}

/** Where the bytes end in a beginning of the text, or else their length. */
function unfinishedAt(bytes: Buffer, text: Buffer): number {
  for (let at = Math.max(0, bytes.length - text.length + 1); at < bytes.length; at++) {
    if (bytes[at] === text[0] && text.compare(bytes, at, bytes.length, 0, bytes.length - at) === 0) return at;
  }
  return bytes.length;
}
