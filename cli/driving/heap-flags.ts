// A long run is thousands of forks, and each costs more the more memory the owner has. V8's defaults suit a program
// that computes: a young generation of 32 MiB, and a compiler thread whose scratch memory is never given back.
import { statSync } from 'node:fs';

/** Some hundreds of stages. A shorter run would lose more, since new flags void Node's own bytecode. */
const LARGE_PIPELINE_BYTES = 16 * 1024;
/** That of Node 24. V8 complains aloud of a flag that it has dropped. */
const NEWEST_KNOWN_V8 = 13;

/** `--no-opt` would do as well as the second, but Node 22 cannot undo it. */
const SMALL = '--semi-space-growth-factor=1 --max-optimized-bytecode-size=0';
const DEFAULTS = '--semi-space-growth-factor=2 --max-optimized-bytecode-size=61440';

/** Call it before the file is compiled, as that is when the heap would grow. */
export function keepHeapSmallFor(file: string): void {
  if (Number.parseInt(process.versions.v8, 10) > NEWEST_KNOWN_V8 || sizeOf(file) < LARGE_PIPELINE_BYTES)
    return;
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  setFlagsFromString(SMALL);
  // Bytecode that is saved at exit serves only processes with the same flags.
  process.prependOnceListener('exit', () => setFlagsFromString(DEFAULTS));
}

/** Compiling says why a file cannot be read. */
function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    return 0;
  }
}
