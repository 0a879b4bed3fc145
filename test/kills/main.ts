// npm run kills -- [--kills N] [--seed N] [--only SCENARIO] [--races N] [--clone-races N]

import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { raceClones } from './clone-races';
import { whyNoPowerCuts } from './disk';
import { race } from './races';
import { runShare, SHARES } from './shares';
import { canFindProcesses } from './victims';

function count(name, text) {
  if (!/^\d+$/.test(text)) throw new Error(`--${name} takes a whole number, not "${text}".`);
  return Number(text);
}

function chooseShares(only) {
  const named = SHARES.filter(({ name }) => only === undefined || name === only);
  if (named.length === 0)
    throw new Error(`--only takes one of ${SHARES.map(({ name }) => name).join(', ')}.`);
  const obstacle = named.some(({ cutsPower }) => cutsPower) && whyNoPowerCuts();
  if (!obstacle) return named;
  if (only) throw new Error(`No power cuts can be made: ${obstacle}.`);
  console.log(`Power cuts are left out: ${obstacle}.`);
  return named.filter(({ cutsPower }) => !cutsPower);
}

async function killAll(shares, kills, seed) {
  const failed = [];
  const queue = shares.values();
  const worker = async () => {
    for (const share of queue) {
      const outcome = await runShare(share, Math.ceil(kills / shares.length), seed).catch((error) => {
        failed.push(share.name);
        return `failed\n${error.message}`;
      });
      console.log(`${share.name}, seed ${seed}: ${outcome}`);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (failed.length > 0) throw new Error(`These scenarios failed: ${failed.join(', ')}.`);
}

async function main() {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { kills: text, seed: text, only: text, races: text, 'clone-races': text },
  });
  const races = count('races', values.races ?? '0');
  const cloneRaces = count('clone-races', values['clone-races'] ?? '0');
  const kills = count('kills', values.kills ?? (races + cloneRaces > 0 ? '0' : '100'));
  const seed = count('seed', values.seed ?? String(randomInt(1e9)));
  if (kills > 0 && !canFindProcesses) throw new Error('--kills needs /proc, to find survivors.');
  if (kills > 0) await killAll(chooseShares(values.only), kills, seed);
  if (cloneRaces > 0)
    console.log(`${cloneRaces} races between clones had one effect each:`, await raceClones(cloneRaces));
  if (races === 0) return;
  await race(races);
  console.log(`${races} races had one owner each.`);
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
