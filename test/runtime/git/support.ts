import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { openCheckpoints } from '../../../runtime/git/checkpoints/checkpoints';
import { readCoverage } from '../../../runtime/git/coverage/covered-files';
import { folder, Scratch } from '../../support/scratch';

/** Checkpoints as a run opens them: with a coverage that has been through the journal. */
export async function open(root, store = folder().dir, lockFds = []) {
  const coverage = JSON.parse(JSON.stringify(await readCoverage(root)));
  const checkpoints = await openCheckpoints({ store, root, coverage, lockFds });
  const objects = new Scratch(`${store}/files.git`);
  return {
    ...checkpoints,
    coverage,
    store,
    objects,
    /** The paths in a new snapshot. */
    async covered() {
      const tree = await checkpoints.snapshot();
      return objects.git('ls-tree', '-r', '-z', '--name-only', tree).split('\0').slice(0, -1);
    },
    async goTo(target) {
      const prepared = await checkpoints.prepareRestore(await checkpoints.snapshot(), target);
      await checkpoints.restore(prepared.rescue, target);
      return prepared;
    },
  };
}

/** Everything in a folder but `.git`, byte for byte, read without git. */
export function onDisk(root, prefix = '', found = {}) {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  for (const name of readdirSync(at(prefix), 'latin1').filter((entry) => entry !== '.git')) {
    const path = prefix + name;
    const stats = lstatSync(at(path));
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(at(path), 'latin1')}`;
    else if (stats.isFile())
      found[path] = `${stats.mode & 0o100 ? 'program' : 'file'} ${readFileSync(at(path), 'latin1')}`;
    else found[path] = stats.isDirectory() ? 'folder' : 'special';
    if (stats.isDirectory()) onDisk(root, `${path}/`, found);
  }
  return found;
}

/** Makes a change, and checks that a restore undoes it exactly and that its rescue redoes it. */
export async function roundTrip(root, change, store = undefined) {
  const files = await open(root, store);
  const before = onDisk(root);
  const start = await files.snapshot();
  await change();
  const after = onDisk(root);
  assert.notDeepEqual(after, before);
  const { rescue } = await files.goTo(start);
  assert.deepEqual(onDisk(root), before);
  assert.equal(await files.snapshot(), start);
  await files.goTo(rescue);
  assert.deepEqual(onDisk(root), after);
  return files;
}

export async function withEnv(variables, work) {
  const saved = { ...process.env };
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, saved);
  }
}
