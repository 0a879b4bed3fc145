// The program that a watchdog becomes when its owner dies. It holds the owner's locks until it exits.
import { markActive } from './heartbeat';
import { endSurvivors } from './survivors';

async function reap(dir: string, stamped: boolean): Promise<void> {
  await endSurvivors(dir, 'fresh');
  // Work that outlived the owner may have written and ended while this program was starting.
  if (!stamped) markActive(dir);
}

const [dir, stamped] = process.argv.slice(2);
// A shutdown that asks every process to end must not cut the clean-up short.
process.on('SIGTERM', () => {});
// Where there is no sh to do the waiting, the owner is still alive at this point.
if (dir) process.stdin.resume().on('close', () => reap(dir, stamped === 'stamped'));
