// What carries a command's output. One real pipe for both streams keeps their order and lets a script write to
// /dev/stderr, which Node's own socket pairs do not. Node can only get one by name, from mkfifo.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { errorCode } from './files';

type Listener = (chunk: Buffer) => void;

export interface Pipe {
  /** What to give `spawn` as standard output and standard error. */
  readonly stdio: number | 'pipe';
  listen(child: ChildProcess, listener: Listener): void;
  /** Delivers what has been written so far, and says whether every writer is gone. */
  flush(): boolean;
  /** Stops delivering, and says whether the pipe can serve another command. If not, close it. */
  recycle(): boolean;
  /** Lets go of the pipe. Anything that still writes to it is neither blocked nor killed. */
  close(): void;
}

/** Makes a pipe at that path, or makes do with Node's where there are no named pipes. */
export function openPipe(path: string): Pipe {
  const named = process.platform !== 'win32' && spawnSync('mkfifo', [path], { stdio: 'ignore' }).status === 0;
  return named ? new NamedPipe(path) : new NodePipes();
}

const READ_BYTES = 64 * 1024;
/** Linux lets a pipe grow to this. Whatever lies beyond was written after the flush began. */
const FULLEST_PIPE_BYTES = 1024 * 1024;

class NamedPipe implements Pipe {
  private readonly buffer = Buffer.allocUnsafe(READ_BYTES);
  private readonly reader: number;
  private readonly socket: Socket;
  /** Held whenever the event loop runs, so the socket never sees an end and serves one command after another. */
  stdio: number;
  private listener: Listener | undefined;
  private state: 'empty' | 'in-use' | 'ended' = 'empty';

  constructor(private readonly path: string) {
    this.reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.stdio = openSync(path, constants.O_WRONLY);
    // With `onread` the socket keeps no bytes of its own, which a flush would overtake.
    const onread = { buffer: this.buffer, callback: (length: number): void => this.deliver(length) };
    this.socket = new Socket({ fd: this.reader, writable: false, onread } as SocketConstructorOpts);
    this.socket.unref().resume();
  }

  listen(_child: ChildProcess, listener: Listener): void {
    this.listener = listener;
    this.state = 'in-use';
  }

  flush(): boolean {
    if (this.state !== 'in-use' || this.socket.destroyed) return true;
    this.closeWriter();
    const ended = this.readAll();
    try {
      this.stdio = openSync(this.path, constants.O_WRONLY);
      if (ended) this.state = 'empty';
    } catch {
      // Its folder was removed. The pipe still works, for the last time.
      if (ended) this.state = 'ended';
    }
    return ended;
  }

  recycle(): boolean {
    this.listener = undefined;
    return this.state === 'empty';
  }

  close(): void {
    this.listener = undefined;
    this.closeWriter();
    if (this.state === 'in-use' && !this.socket.destroyed) {
      // This reader outlives Pawl, and ends when the last writer does.
      spawn('cat', [], { stdio: [this.reader, 'ignore', 'ignore'], cwd: '/', detached: true })
        .on('error', () => {})
        .unref();
    }
    this.socket.destroy();
  }

  private closeWriter(): void {
    if (this.stdio >= 0) closeSync(this.stdio);
    this.stdio = -1;
  }

  private readAll(): boolean {
    for (let total = 0; total <= FULLEST_PIPE_BYTES; ) {
      let length: number;
      try {
        length = readSync(this.reader, this.buffer);
      } catch (error) {
        if (errorCode(error) === 'EAGAIN') return false;
        throw error;
      }
      if (length === 0) return true;
      this.deliver(length);
      total += length;
    }
    return false;
  }

  private deliver(length: number): void {
    this.listener?.(Buffer.from(this.buffer.subarray(0, length)));
  }
}

/** Two pipes, so the order between the streams may be lost. They are read only for as long as Pawl lives. */
class NodePipes implements Pipe {
  readonly stdio = 'pipe';
  private streams: Socket[] = [];

  listen(child: ChildProcess, listener: Listener): void {
    this.streams = [child.stdout, child.stderr].filter((stream) => stream instanceof Socket);
    for (const stream of this.streams) stream.on('data', listener);
  }

  flush(): boolean {
    return this.streams.every((stream) => stream.readableEnded);
  }

  recycle(): boolean {
    this.close();
    return true;
  }

  close(): void {
    for (const stream of this.streams.splice(0)) stream.removeAllListeners('data').resume().unref();
  }
}
