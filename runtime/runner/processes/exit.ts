import { formatDuration } from '../../../compiler/values/duration';

/** How a command ended. */
export type Exit =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: NodeJS.Signals }
  | { kind: 'timed-out' }
  | { kind: 'cancelled' }
  | { kind: 'not-started'; message: string };

/** Words an exit to follow a subject: "The command exited with code 2". */
export function describeExit(exit: Exit): string {
  switch (exit.kind) {
    case 'exited':
      return `exited with code ${exit.code}`;
    case 'signalled':
      return `was ended by ${exit.signal}`;
    case 'timed-out':
      return 'timed out';
    case 'cancelled':
      return 'was cancelled';
    case 'not-started':
      return `could not start: ${exit.message}`;
  }
}

export function exitedWith(exit: Exit, code: number): boolean {
  return exit.kind === 'exited' && exit.code === code;
}

/** A whole sentence on how a command ended. */
export function explainExit(subject: string, exit: Exit, timeoutMs: number | null): string {
  const limit = exit.kind === 'timed-out' && timeoutMs !== null ? ` after ${formatDuration(timeoutMs)}` : '';
  return `${subject} ${describeExit(exit)}${limit}`.replace(/\.?$/, '.');
}
