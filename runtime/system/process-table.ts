/** A process that has not ended. A zombie has. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The widest group of related processes that the system shows: a session, or else a process group. */
  session: number;
  /** When it started, in the table's own unit. */
  start: number;
  stopped: boolean;
  /** Whether it was started with this environment variable, as far as the system tells. */
  carries(variable: string): boolean;
}

/** One system's way to look at its processes. */
export interface ProcessTable {
  list(): ProcessEntry[];
  isRunning(pid: number): boolean;
  /** The start of this process, or of a child that it has only just spawned. */
  startOf(pid: number): number;
  /** How much later than the listed start `startOf` may be. */
  startError: number;
  /** Pids and starts mean something only where this is the same. */
  epoch(): string;
}
