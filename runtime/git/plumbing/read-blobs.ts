// Streams stored files out of one git process, holding none of them whole in memory.
import type { Readable } from 'node:stream';
import { type Git, GitError, streamGit } from './run-git';
import { objectList, type TreeChange } from './trees';

const NEWLINE = 0x0a;

export class Reader {
  private readonly chunks: AsyncIterator<Buffer>;
  private pending: Buffer = Buffer.alloc(0);

  constructor(stream: Readable) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  private async fill(): Promise<void> {
    const { done, value } = await this.chunks.next();
    if (done) throw new GitError('its content cannot be read from the store');
    this.pending = this.pending.length > 0 ? Buffer.concat([this.pending, value]) : value;
  }

  private take(count: number): Buffer {
    const taken = this.pending.subarray(0, count);
    this.pending = this.pending.subarray(count);
    return taken;
  }

  private async line(): Promise<string> {
    while (!this.pending.includes(NEWLINE)) await this.fill();
    return this.take(this.pending.indexOf(NEWLINE) + 1).toString();
  }

  /** One answer of `cat-file --batch`: a line that ends with the size, the bytes and a newline. */
  async *content(): AsyncGenerator<Buffer> {
    const size = Number((await this.line()).split(' ')[2]);
    if (Number.isNaN(size)) throw new GitError('the store has lost its content');
    yield* this.bytes(size);
  }

  /** One answer whole, unless it is missing, no file, or larger than `limit`. */
  async smallFile(limit: number): Promise<Buffer | undefined> {
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(await this.line()) ?? [];
    if (size === undefined) return undefined;
    const wanted = type === 'blob' && Number(size) <= limit;
    const chunks: Buffer[] = [];
    for await (const chunk of this.bytes(Number(size))) if (wanted) chunks.push(chunk);
    return wanted ? Buffer.concat(chunks) : undefined;
  }

  private async *bytes(size: number): AsyncGenerator<Buffer> {
    let left = size;
    while (left > 0) {
      if (this.pending.length === 0) await this.fill();
      const chunk = this.take(left);
      left -= chunk.length;
      yield chunk;
    }
    await this.line();
  }
}

/** Calls `use` with the new content of each change in turn. It must read all of it, or throw. */
export async function readContents(
  git: Git,
  changes: TreeChange[],
  use: (change: TreeChange, content: AsyncIterable<Buffer>) => Promise<void>,
): Promise<void> {
  if (changes.length === 0) return;
  await streamGit(git, ['cat-file', '--batch'], objectList(changes), async (output) => {
    const reader = new Reader(output);
    for (const change of changes) await use(change, reader.content());
  });
}
