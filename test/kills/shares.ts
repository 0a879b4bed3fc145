// Each scenario's share of the kills runs in a process of its own, which for power cuts has its own mounts.
import { join } from 'node:path';
import { startProgram } from '../support/pawl';
import { campaign as compare } from './campaign';
import { campaign as lookForLosses } from './losses/campaign';
import { SCENARIOS as SHARED } from './losses/scenarios';
import { SCENARIOS as DETERMINISTIC } from './scenarios';

export const SHARES = [
  ...DETERMINISTIC.map((scenario) => ({
    name: scenario.name,
    cutsPower: false,
    run: (kills, seed) => compare(scenario, kills, seed),
  })),
  ...SHARED.map((scenario) => ({
    name: scenario.name,
    cutsPower: scenario.disks !== undefined,
    run: (kills, seed) => lookForLosses(scenario, kills, seed),
  })),
];

/** Gives the tally, or throws with the transcript of the trial that failed. */
export async function runShare({ name, cutsPower }, kills: number, seed: number): Promise<string> {
  const node = [process.execPath, '-r', 'tsx/cjs', __filename, name, String(kills), String(seed)];
  const [program, ...args] = cutsPower ? ['unshare', '--mount', ...node] : node;
  const { code, all } = await startProgram(program, args, { dir: join(__dirname, '..', '..') }, process.env)
    .done;
  if (code !== 0) throw new Error(all);
  return all.trimEnd();
}

if (require.main === module) {
  const [name, kills, seed] = process.argv.slice(2);
  SHARES.find((share) => share.name === name)
    .run(Number(kills), Number(seed))
    .then(
      (tally) => console.log(String(tally)),
      (error) => {
        console.error(error.message);
        process.exitCode = 1;
      },
    );
}
