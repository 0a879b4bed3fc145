// npm run kills -- [--kills N] [--seed N] [--races N]
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { campaign } from './campaign';
import { race } from './races';
import { SCENARIOS } from './scenarios';
import { canFindProcesses } from './victims';

function count(name, text) {
  if (!/^\d+$/.test(text)) throw new Error(`--${name} takes a whole number, not "${text}".`);
  return Number(text);
}

async function main() {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { kills: text, seed: text, races: text } });
  const races = count('races', values.races ?? '0');
  const kills = count('kills', values.kills ?? (races > 0 ? '0' : '100'));
  const seed = count('seed', values.seed ?? String(randomInt(1e9)));
  if (kills > 0 && !canFindProcesses) throw new Error('--kills needs /proc, to find survivors.');
  for (const scenario of kills > 0 ? SCENARIOS : []) {
    const share = Math.ceil(kills / SCENARIOS.length);
    console.log(`${scenario.name}, seed ${seed}`);
    console.log(
      await campaign(scenario, share, seed, (tally) => console.error(`${tally.kills} of ${share} kills`)),
    );
  }
  if (races === 0) return;
  await race(races);
  console.log(`${races} races had one owner each.`);
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
