// The clock, the order in which concurrent things happen, and the instants at which faults strike.
import { setImmediate } from 'node:timers/promises';
import type { Random } from './random';

/** Only a disk's operations can meet an `error`. */
export type Fault = 'kill' | 'power-loss' | 'error';

/** Chooses the fault, if any, for an operation. They are counted from 0. */
export type Faults = (label: string, index: number) => Fault | undefined;

const DEATH = new Error('The process has died');

export class Machine {
  time = 1_700_000_000_000;
  operations = 0;
  /** How the present process died, if it has. It can then touch nothing, even as it unwinds. */
  death: 'kill' | 'power-loss' | undefined;
  /** Whether the present process has been given a disk error. */
  erred = false;
  faults: Faults = () => undefined;
  /** Called whenever everything is waiting, which is when a message can reach an owner. */
  onIdle = () => {};
  /** What happened, for whoever reads a failure. */
  readonly trace: string[] = [];
  private readonly waiting: (() => void)[] = [];

  constructor(readonly random: Random) {}

  /** Comes before each thing that a process does. Throws if it is dead, and says whether the thing must fail. */
  operate(label: string, canFail = false): boolean {
    if (this.death) throw DEATH;
    const fault = this.faults(label, this.operations++);
    if (!fault || (fault === 'error' && !canFail)) return false;
    this.trace.push(`!! ${fault} at ${label}`);
    if (fault === 'error') {
      this.erred = true;
      return true;
    }
    this.death = fault;
    throw DEATH;
  }

  /** An operation that takes time, during which anything else may happen. */
  async turn(label: string): Promise<void> {
    await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.operate(label);
  }

  /** Runs one process to its end, giving turns in the seed's order. */
  async run<T>(main: () => Promise<T>): Promise<{ value: T } | { error: unknown } | 'hung'> {
    this.death = undefined;
    this.erred = false;
    // Nothing of the last process goes on, such as its answer to a message.
    this.waiting.length = 0;
    let outcome: { value: T } | { error: unknown } | undefined;
    main().then(
      (value) => (outcome = { value }),
      (error) => (outcome = { error }),
    );
    for (let turns = 0; turns < 10_000; turns++) {
      await setImmediate();
      if (outcome) return outcome;
      if (this.waiting.length === 0) break;
      this.time += 1;
      if (!this.death) this.onIdle();
      this.waiting.splice(this.random.below(this.waiting.length), 1)[0]();
    }
    return 'hung';
  }
}
