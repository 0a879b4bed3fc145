// Writes a bundle, which appears whole or not at all.

import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { problem, storeError } from '../../errors';
import { absolutePath } from '../../git/plumbing/file-lookup';
import { syncFolder } from '../../system/files';
import { localDisk } from '../disk';
import { LEFT_OUT_FILE, type LeftOut } from '../left-out';
import { runEntries } from './entries';
import { BUNDLE_FORMAT, CHECKPOINTS, CHUNK_BYTES, type Entry, type Manifest, OPENING } from './format';

export class BundleWriter {
  private readonly hash = createHash('sha256');

  private constructor(
    private readonly fd: number,
    private readonly file: string,
  ) {}

  static async write(
    file: string,
    manifest: Manifest,
    fill: (bundle: BundleWriter) => Promise<void>,
    leftOut?: LeftOut,
  ): Promise<void> {
    const draft = join(dirname(file), `.pawl-bundle-${randomUUID()}`);
    const fd = writing(file, () => {
      checkDestination(file);
      return fs.openSync(draft, 'wx', 0o600);
    });
    try {
      const bundle = new BundleWriter(fd, file);
      bundle.bytes(Buffer.from(`${OPENING}${leftOut ? BUNDLE_FORMAT : 1}\n`));
      bundle.line(manifest);
      if (leftOut) bundle.addFile(LEFT_OUT_FILE, Buffer.from(JSON.stringify(leftOut)));
      await fill(bundle);
      writing(file, () => {
        fs.writeFileSync(fd, `${bundle.hash.digest('hex')}\n`);
        fs.fsyncSync(fd);
        fs.renameSync(draft, file);
        syncFolder(dirname(file));
      });
    } finally {
      fs.closeSync(fd);
      fs.rmSync(draft, { force: true });
    }
  }

  /** Adds the run's portable files, with only the journal's sound records. The pack comes next. */
  addRun(dir: string, journalBytes: number): void {
    for (const entry of runEntries(dir)) {
      if (entry.kind === 'file' && entry.path === 'journal.jsonl') entry.size = journalBytes;
      this.line(entry);
      if (entry.kind === 'file') this.copy(absolutePath(dir, entry.path), entry.size);
    }
    this.line(CHECKPOINTS);
  }

  bytes(bytes: Buffer): void {
    this.hash.update(bytes);
    writing(this.file, () => fs.writeFileSync(this.fd, bytes));
  }

  line(value: Manifest | Entry | typeof CHECKPOINTS): void {
    this.bytes(Buffer.from(`${JSON.stringify(value)}\n`));
  }

  private addFile(path: string, bytes: Buffer): void {
    this.line({ kind: 'file', path, size: bytes.length, executable: false });
    this.bytes(bytes);
  }

  private copy(file: Buffer, size: number): void {
    const fd = fs.openSync(file, 'r');
    const chunk = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
    try {
      for (let left = size; left > 0; ) {
        const count = fs.readSync(fd, chunk, 0, Math.min(left, chunk.length), null);
        if (count === 0)
          throw problem('store-failed', { cause: `${file} shrank while it was being exported.` });
        this.bytes(chunk.subarray(0, count));
        left -= count;
      }
    } finally {
      fs.closeSync(fd);
    }
  }
}

/** An earlier bundle is replaced, and nothing else is. */
function checkDestination(file: string): void {
  if (!fs.statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory())
    throw problem('bad-destination', { file, cause: 'its folder does not exist' });
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return;
  const start = stats.isFile() ? localDisk.read(file, 0, OPENING.length).toString() : undefined;
  if (start !== '' && start !== OPENING)
    throw problem('bad-destination', { file, cause: 'something that is not a bundle is there' });
}

function writing<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw storeError(error, file);
  }
}
