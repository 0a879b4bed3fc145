// Records what this version promises. It only adds: `npm run released` the new names and plans, and
// `npm run released -- --stores`, for a release, also that version's stored runs.
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { makeStores } from './make-stores';
import { addNames } from './names';
import { addPlans } from './plans';

async function main() {
  const { values } = parseArgs({ options: { stores: { type: 'boolean' } } });
  console.log(addPlans());
  console.log(await addNames());
  if (values.stores) console.log(await makeStores(version));
}

main();
