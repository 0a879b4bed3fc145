// Reads a bundle, and trusts nothing in it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { messageOf, type PawlError, problem } from '../../errors';
import { absolutePath } from '../../git/plumbing/file-lookup';
import { parentOf, quoted } from '../../git/plumbing/paths';
import { unescapeBytes } from '../../system/byte-escapes';
import { errorCode, syncFolder } from '../../system/files';
import {
  BUNDLE_FORMAT,
  CHECKPOINTS,
  CHUNK_BYTES,
  type Entry,
  isEntry,
  isManifest,
  type Manifest,
  OPENING,
  TRAILER_BYTES,
} from './format';

const LONGEST_LINE = 1024 * 1024;

export class BundleReader {
  readonly manifest: Manifest;
  private readonly chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  /** Where the checksum starts. */
  private readonly end: number;
  private offset = 0;

  /** `use` is called only for a bundle that matches its checksum. */
  static async read<T>(
    file: string,
    use: (bundle: BundleReader) => Promise<T>,
    damage = (cause: string): PawlError => problem('damaged-bundle', { file, cause }),
  ): Promise<T> {
    const fd = openFile(file);
    try {
      return await use(new BundleReader(fd, file, damage));
    } finally {
      fs.closeSync(fd);
    }
  }

  private constructor(
    private readonly fd: number,
    readonly file: string,
    readonly damage: (cause: string) => PawlError,
  ) {
    this.end = fs.fstatSync(fd).size - TRAILER_BYTES;
    const [opening, format] = new RegExp(`^${OPENING}(\\d+)\n`).exec(this.peek(0, 32).toString()) ?? [];
    if (!opening) throw problem('not-a-bundle', { file, cause: 'it is not a bundle' });
    if (Number(format) > BUNDLE_FORMAT) throw problem('newer-bundle', { file });

    const hash = createHash('sha256');
    this.take(this.end, (bytes) => hash.update(bytes));
    if (this.peek(this.end, TRAILER_BYTES).toString() !== `${hash.digest('hex')}\n`)
      throw this.damage('it is cut short, or does not match its checksum');
    this.offset = opening.length;
    const manifest = this.line();
    if (!isManifest(manifest)) throw this.damage('its manifest is not valid');
    this.manifest = manifest;
  }

  /** Writes the run's files into an empty folder, and its pack to a file. Says whether it has a pack. */
  unpack(dir: string, pack: string): boolean {
    // Nothing is made but in a folder that was made here, so nothing is written through a link.
    const folders = new Set(['']);
    for (let entry = this.line(); Object(entry).kind !== CHECKPOINTS.kind; entry = this.line()) {
      if (!isEntry(entry) || !folders.has(parentOf(entry.path)))
        throw this.damage(`it has an entry that no run has, ${JSON.stringify(entry).slice(0, 200)}`);
      this.make(dir, entry);
      if (entry.kind === 'folder') folders.add(entry.path);
    }
    for (const folder of folders) syncFolder(absolutePath(dir, folder));
    if (this.offset === this.end) return false;
    this.copyTo(pack, this.end - this.offset, 0o444);
    return true;
  }

  private make(dir: string, entry: Entry): void {
    const path = absolutePath(dir, entry.path);
    try {
      if (entry.kind === 'folder') fs.mkdirSync(path);
      else if (entry.kind === 'link') fs.symlinkSync(unescapeBytes(entry.target), path);
      else this.copyTo(path, entry.size, entry.executable ? 0o777 : 0o666);
    } catch (error) {
      throw errorCode(error) === 'EEXIST' ? this.damage(`it holds ${quoted(entry.path)} twice`) : error;
    }
  }

  private copyTo(path: fs.PathLike, size: number, mode: number): void {
    const fd = fs.openSync(path, 'wx', mode);
    try {
      this.take(size, (bytes) => fs.writeFileSync(fd, bytes));
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
  }

  private line(): unknown {
    for (let limit = 1024; limit <= LONGEST_LINE; limit *= 32) {
      const bytes = Buffer.alloc(Math.max(0, Math.min(limit, this.end - this.offset)));
      fs.readSync(this.fd, bytes, 0, bytes.length, this.offset);
      const length = bytes.indexOf('\n');
      if (length < 0) continue;
      try {
        const value: unknown = JSON.parse(bytes.toString('utf8', 0, length));
        this.offset += length + 1;
        return value;
      } catch {
        break;
      }
    }
    throw this.damage(`there is no line of JSON at byte ${this.offset}`);
  }

  private take(size: number, use: (bytes: Buffer) => void): void {
    const stop = this.offset + size;
    if (size < 0 || stop > this.end) throw this.damage('it is cut short');
    while (this.offset < stop) {
      const bytes = this.peek(this.offset, stop - this.offset);
      if (bytes.length === 0) throw this.damage('it shrank while it was being read');
      use(bytes);
      this.offset += bytes.length;
    }
  }

  /** The bytes hold until the next call. */
  private peek(offset: number, most: number): Buffer {
    return this.chunk.subarray(0, fs.readSync(this.fd, this.chunk, 0, Math.min(most, CHUNK_BYTES), offset));
  }
}

function openFile(file: string): number {
  let cause = 'it is not a regular file';
  try {
    // It is read twice, and opening a pipe could wait for ever.
    if (fs.statSync(file).isFile()) return fs.openSync(file, 'r');
  } catch (error) {
    cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
  }
  throw problem('not-a-bundle', { file, cause });
}
