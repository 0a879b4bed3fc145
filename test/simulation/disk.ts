// A disk that keeps only the promises that a real one makes. The one thing assumed of it is that a power
// loss spoils no byte that was being overwritten with its own value.
import type { Disk, DiskFile } from '../../runtime/store/disk';
import type { Machine } from './machine';
import type { Random } from './random';

class File {
  /** What a reader sees, and what is on the disk. Neither buffer is ever changed in place. */
  cached = Buffer.alloc(0);
  durable = this.cached;
  /** The ranges that the next sync writes. A failed sync forgets them, as Linux does. */
  dirty: [number, number][] = [];

  write(bytes: Buffer, position: number): void {
    this.cached = resized(this.cached, Math.max(this.cached.length, position + bytes.length));
    bytes.copy(this.cached, position);
    this.dirty.push([position, position + bytes.length]);
  }

  sync(): void {
    this.durable = resized(this.durable, this.cached.length);
    for (const [from, to] of this.dirty.splice(0)) {
      if (from < this.cached.length) this.cached.copy(this.durable, from, from, to);
    }
  }

  losePower(random: Random): void {
    const [old, wanted] = [this.durable, this.cached];
    if (this.dirty.length === 0 && old.equals(wanted)) return;
    const between = old.length + Math.trunc((random.below(100) / 100) * (wanted.length - old.length));
    const left = resized(old, random.pick([old.length, wanted.length, wanted.length, between]));
    for (const [from, to] of this.dirty.splice(0)) {
      const cut = from + random.below(to - from);
      const fate = random.pick<(at: number) => number>([
        (at) => wanted[at],
        (at) => left[at],
        (at) => (at < cut ? wanted[at] : 0),
        (at) => (at < cut ? 0 : wanted[at]),
        (at) => (at === cut ? random.below(256) : wanted[at]),
        () => random.below(256),
      ]);
      for (let at = from; at < Math.min(to, left.length, wanted.length); at++) {
        if (old[at] !== wanted[at]) left[at] = fate(at);
      }
    }
    this.cached = this.durable = left;
  }
}

class Folder {
  cached = new Map<string, File | Folder>();
  durable = new Map(this.cached);

  /** Each entry that was not synced is kept or lost on its own. */
  losePower(random: Random): void {
    for (const name of new Set([...this.cached.keys(), ...this.durable.keys()])) {
      const entry = (random.chance(0.5) ? this.cached : this.durable).get(name);
      if (entry) this.durable.set(name, entry);
      else this.durable.delete(name);
      entry?.losePower(random);
    }
    this.cached = new Map(this.durable);
  }
}

export class FakeDisk implements Disk {
  private readonly root = new Folder();

  /** `base` is a folder that is already on the disk. */
  constructor(
    private readonly machine: Machine,
    base: string,
  ) {
    let folder = this.root;
    for (const name of namesIn(base)) {
      const child = new Folder();
      folder.cached.set(name, child);
      folder.durable.set(name, child);
      folder = child;
    }
  }

  read(path: string, offset: number, limit = Number.POSITIVE_INFINITY): Buffer {
    const { cached } = this.find(namesIn(path)) as File;
    return cached.subarray(offset, Math.min(cached.length, offset + limit));
  }

  open(path: string, mode: 'create' | 'update'): DiskFile {
    this.operate('open');
    const [folder, name] = this.parentOf(path);
    if (mode === 'create' && !folder.cached.has(name)) folder.cached.set(name, new File());
    const file = this.find(namesIn(path)) as File;
    if (mode === 'create') file.cached = Buffer.alloc(0);
    const { machine } = this;
    return {
      write: (bytes, position) => {
        this.operate('write', 'ENOSPC');
        const count = machine.random.chance(0.15) ? 1 + machine.random.below(bytes.length) : bytes.length;
        file.write(bytes.subarray(0, count), position);
        return count;
      },
      truncate: (length) => {
        this.operate('truncate');
        file.cached = resized(file.cached, length);
      },
      sync: () => {
        if (!machine.operate('sync', true)) return file.sync();
        file.dirty = [];
        throw systemError('EIO', 'sync');
      },
      close() {},
    };
  }

  makeFolder(path: string): boolean {
    this.operate('mkdir', 'ENOSPC');
    const [folder, name] = this.parentOf(path);
    if (folder.cached.has(name)) return false;
    folder.cached.set(name, new Folder());
    return true;
  }

  rename(from: string, to: string): void {
    this.operate('rename');
    const entry = this.find(namesIn(from));
    const [[source, oldName], [target, newName]] = [this.parentOf(from), this.parentOf(to)];
    source.cached.delete(oldName);
    target.cached.set(newName, entry);
  }

  syncFolder(path: string): void {
    this.operate('sync folder');
    const folder = this.find(namesIn(path)) as Folder;
    folder.durable = new Map(folder.cached);
  }

  has(path: string): boolean {
    const [folder, name] = this.parentOf(path);
    return folder.cached.has(name);
  }

  /** The bytes of a file that any power loss would leave. */
  durable(path: string): Buffer {
    let entry: File | Folder | undefined = this.root;
    for (const name of namesIn(path)) entry = (entry as Folder | undefined)?.durable.get(name);
    return entry instanceof File ? entry.durable : Buffer.alloc(0);
  }

  /** The bytes of each file in a folder, at any depth. */
  filesIn(path: string): Buffer[] {
    const walk = (entry: File | Folder): Buffer[] =>
      entry instanceof File ? [entry.cached] : [...entry.cached.values()].flatMap(walk);
    return walk(this.find(namesIn(path)));
  }

  losePower(): void {
    this.root.losePower(this.machine.random);
  }

  private operate(syscall: string, code = 'EIO'): void {
    if (this.machine.operate(syscall, true)) throw systemError(code, syscall);
  }

  private parentOf(path: string): [Folder, string] {
    const names = namesIn(path);
    return [this.find(names.slice(0, -1)) as Folder, names[names.length - 1]];
  }

  private find(names: string[]): File | Folder {
    let entry: File | Folder | undefined = this.root;
    for (const name of names) entry = (entry as Folder | undefined)?.cached.get(name);
    if (!entry) throw systemError('ENOENT', 'open');
    return entry;
  }
}

function namesIn(path: string): string[] {
  return path.split(/[\\/]/).filter(Boolean);
}

function resized(bytes: Buffer, length: number): Buffer {
  return Buffer.concat([bytes], length);
}

function systemError(code: string, syscall: string): Error {
  return Object.assign(new Error(`${code}: ${syscall}`), { code, syscall });
}
