// Finds where the accepted checks have nothing to say: criteria whose evidence is new, and new projects.

import { posix } from 'node:path';
import { isWithin } from '../git/plumbing/paths';
import type { ChangedFile } from './changed-files';
import { acceptedMoment, type Check } from './check';
import { ecosystemOf, formatOf, kindOf } from './classify';
import type { Reach } from './commands';
import { FORMATS } from './parts/formats';
import type { StoredFiles } from './stored-files';
import { MANIFEST } from './table';

const isIn = (path: string, folder: string): boolean => folder === '.' || isWithin(path, folder);
const isAccepted = (check: Check): boolean => check[acceptedMoment(check)] !== undefined;

/** What the command rests on that the accepted files lack, as a message names it. */
export async function missingEvidence(
  reach: Reach,
  checks: Check[],
  stored: StoredFiles,
): Promise<string | undefined> {
  const added = checks.filter((check) => !isAccepted(check) && check.present !== undefined);
  const named = added.find(({ path, part }) => !part && (reach.scripts.has(path) || reach.tests.has(path)));
  const missing = reach.newTasks[0] ?? named?.path;
  if (missing || !reach.runsTests) return missing;

  const newTests = added.filter(({ kind }) => kind === 'test');
  const holdsNewTest = (folder: string): boolean => newTests.some(({ path }) => isIn(path, folder));
  if (!holdsNewTest('.')) return undefined;
  if (!(await hadTest('.', checks, stored))) return 'the tests';
  for (const folder of reach.testFolders)
    if (holdsNewTest(folder) && !(await hadTest(folder, checks, stored))) return `the tests in ${folder}`;
  return undefined;
}

async function hadTest(folder: string, checks: Check[], stored: StoredFiles): Promise<boolean> {
  if (checks.some((check) => check.kind === 'test' && isAccepted(check) && isIn(check.path, folder)))
    return true;
  const paths = (await stored.acceptedPaths()).filter((path) => isIn(path, folder));
  if (paths.some((path) => kindOf(path) === 'test')) return true;
  const sources = paths.filter((path) => formatOf(path) === 'rust');
  return stored.withTexts(
    () => sources.filter((path) => FORMATS.rust.marker?.test(stored.text(path, 'accepted') ?? '')).length > 0,
  );
}

/**
 * A folder that gained a manifest and had no source file is a new project. Its configuration bears on no accepted
 * test, and it cannot be built without, so that stays as a new script does.
 */
export async function keepNewProjects(changed: ChangedFile[], stored: StoredFiles): Promise<void> {
  for (const manifest of changed.filter(({ path }) => MANIFEST.test(path) && stored.isNew(path))) {
    const folder = posix.dirname(manifest.path);
    if ((await stored.acceptedPaths()).some((path) => isIn(path, folder) && ecosystemOf(path))) continue;
    for (const check of changed.flatMap(({ checks }) => checks)) {
      // The hooks of a conftest.py reach the tests of other folders.
      const reachesOut = folder !== '.' && posix.basename(check.path) === 'conftest.py';
      if (
        check.kind === 'configuration' &&
        isIn(check.path, folder) &&
        stored.isNew(check.path) &&
        !reachesOut
      )
        check.kind = 'script';
    }
  }
}
