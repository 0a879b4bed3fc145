// The files that say when a run was last active, and whether the power has been cut since.
import type { Stop } from '../../runtime/runner/processes/heartbeat';
import type { Machine } from './machine';

const SLACK_MS = 3000;

export class FakeStamp {
  private time = 0;
  private beating = false;
  private exact = true;

  constructor(private readonly machine: Machine) {}

  start(): void {
    this.beating = true;
  }

  /** A process has ended. After a kill, its watchdog notes the time. */
  stop(): void {
    if (!this.beating) return;
    const exact = this.machine.death !== 'power-loss';
    Object.assign(this, { beating: false, time: this.machine.time, exact });
  }

  /** A cut that takes the files of a killed owner is assumed to leave its sign too. At rest it need not. */
  losePower(synced: boolean): void {
    if (!synced || this.machine.random.chance(0.3)) this.exact = false;
  }

  read(): Stop {
    const { time, exact } = this;
    return { time: time + (exact ? 0 : SLACK_MS), unclean: !exact, powerCut: !exact };
  }
}
