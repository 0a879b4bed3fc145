// Keeps V8's bytecode for a bundle, which halves the time that a short command takes.
// The build makes a cache for its own Node. Any other Node makes one in the user's cache folder, if it can.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

interface Entry {
  /** The commands that the bytecode covers. V8 compiles a function only when it is first called. */
  commands: string[];
  bytecode: Buffer;
}

export class CodeCache {
  /** V8 does not verify bytecode, so a checksum covers the source, the Node version and the bytecode. */
  private readonly seed: number = 0;
  private readonly name: string = '';
  private readonly own: Entry | undefined;
  private readonly shipped: Entry | undefined;

  constructor(source: Buffer, dist: string) {
    // Node 21 and early releases of 22 have no `crc32`, and go without a cache.
    if (!crc32) return;
    const { version, versions, platform, arch } = process;
    this.seed = crc32([version, versions.v8, platform, arch].join(), crc32(source));
    // V8 refuses bytecode that was made under other flags, so each set of them has its own file.
    const flags = [
      process.env.NODE_OPTIONS,
      ...process.execArgv.filter((word) => word.startsWith('--')),
    ].join();
    this.name = `${crc32(flags, this.seed).toString(16)}.bytecode`;
    this.own = this.read(() => ownedByUser(join(userFolder(), this.name)));
    if (!this.own) this.shipped = this.read(() => join(dist, 'commands.bytecode'));
  }

  get bytecode(): Buffer | undefined {
    return (this.own ?? this.shipped)?.bytecode;
  }

  /** Saves what has been compiled as the process ends, unless the cache has seen this command. */
  learn(script: Script, command: string): void {
    const accepted = script.cachedDataRejected === false;
    if (!this.name || (accepted && this.shipped)) return;
    const commands = accepted && this.own ? this.own.commands : [];
    if (commands.includes(command)) return;
    process.once('exit', () => this.write(script, [...commands, command]));
  }

  private read(place: () => string): Entry | undefined {
    try {
      const file = readFileSync(place());
      const body = file.subarray(CHECKSUM_BYTES);
      if (file.readUInt32BE() !== crc32(body, this.seed)) return undefined;
      const end = body.indexOf('\n');
      return { commands: JSON.parse(body.toString('utf8', 0, end)), bytecode: body.subarray(end + 1) };
    } catch {
      return undefined;
    }
  }

  private write(script: Script, commands: string[]): void {
    try {
      const folder = userFolder();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const old of readdirSync(ownedByUser(folder)).map((name) => join(folder, name))) {
        if (Date.now() - statSync(old).mtimeMs > KEPT_MS) rmSync(old);
      }
      const body = Buffer.concat([Buffer.from(`${JSON.stringify(commands)}\n`), script.createCachedData()]);
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUInt32BE(crc32(body, this.seed));
      const draft = join(folder, `${this.name}.${process.pid}`);
      writeFileSync(draft, Buffer.concat([checksum, body]), { mode: 0o600 });
      renameSync(draft, join(folder, this.name));
    } catch {
      // Without a cache, the next command is only slower.
    }
  }
}

function userFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const base = [XDG_CACHE_HOME, LOCALAPPDATA, HOME && join(HOME, '.cache')].find(
    (path) => path && isAbsolute(path),
  );
  if (!base) throw new Error('There is no cache folder.');
  return join(base, 'pawl', 'bytecode');
}

/** Refuses another user's cache: under sudo, root must not run bytecode from that user's home. */
function ownedByUser(path: string): string {
  if (process.geteuid && statSync(path).uid !== process.geteuid()) throw new Error("It is another user's.");
  return path;
}
