// npm run faults -- [--faults N] [--seed N] [--clusters N]

import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { campaign } from './campaign';
import { whyNoNamespaces } from './network';

function count(name, text, least) {
  if (!/^\d+$/.test(text) || Number(text) < least)
    throw new Error(`--${name} takes a whole number from ${least}, not "${text}".`);
  return Number(text);
}

async function main() {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { faults: text, seed: text, clusters: text } });
  const faults = count('faults', values.faults ?? '200', 1);
  const seed = count('seed', values.seed ?? String(randomInt(1e9)), 0);
  const clusters = count('clusters', values.clusters ?? '4', 1);
  const obstacle = whyNoNamespaces();
  if (obstacle) throw new Error(`No network namespaces can be made: ${obstacle}.`);
  console.log(`Seed ${seed}`);
  const { tally, failures } = await campaign({ faults, seed, clusters, say: console.log });
  console.log(String(tally));
  if (failures.length > 0) throw new Error(`${failures.length} of the runs failed.`);
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
