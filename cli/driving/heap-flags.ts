// Keeps the heap small for large pipelines. A long run forks thousands of times, and a fork costs more the more
// memory the process has: by default, a 32 MiB young generation and the optimiser's scratch memory.
import { statSync } from 'node:fs';

/** Some hundreds of stages. Below this the flags cost more than they save, as they void Node's bytecode cache. */
const LARGE_PIPELINE_BYTES = 16 * 1024;
/** Without the optimiser, even to refuse a file this long could take seconds. */
const HUGE_PIPELINE_BYTES = 1024 * 1024;
/** The V8 of Node 24. A newer one may have dropped a flag, and would print a warning. */
const NEWEST_KNOWN_V8 = 13;

/** `--no-opt` would also turn the optimiser off, but Node 22 cannot turn it on again. */
const SMALL = '--semi-space-growth-factor=1 --max-optimized-bytecode-size=0';
const DEFAULTS = '--semi-space-growth-factor=2 --max-optimized-bytecode-size=61440';

/** Calls `compile`, since that is when the heap would grow. */
export function withSmallHeapFor<T>(file: string, compile: () => T): T {
  const bytes = sizeOf(file);
  if (bytes >= LARGE_PIPELINE_BYTES && bytes < HUGE_PIPELINE_BYTES) keepHeapSmall();
  const compiled = compile();
  if (bytes >= HUGE_PIPELINE_BYTES) keepHeapSmall();
  return compiled;
}

function keepHeapSmall(): void {
  if (Number.parseInt(process.versions.v8, 10) > NEWEST_KNOWN_V8) return;
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  setFlagsFromString(SMALL);
  // The flags are reset before bytecode is saved at exit, since it serves only processes with the same flags.
  process.prependOnceListener('exit', () => setFlagsFromString(DEFAULTS));
}

/** Zero for an unreadable file, which the compiler reports. */
function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    return 0;
  }
}
