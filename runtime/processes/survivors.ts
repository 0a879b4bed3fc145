import { markActive } from './activity';
import { removePrivateFolder } from './private-folder';
import { readRoster, removeRoster } from './roster';
import { type Age, endTrees } from './tree';

/**
 * Ends what a dead owner left running, and gives the number of processes found.
 * Call it with the run's lock held, before opening a launcher.
 */
export async function endSurvivors(dir: string, age: Age = 'stale'): Promise<number> {
  const { trees, privateFolder } = readRoster(dir);
  const found = trees.length > 0 ? await endTrees(trees, age) : 0;
  if (found > 0) markActive(dir);
  if (privateFolder) removePrivateFolder(privateFolder);
  removeRoster(dir);
  return found;
}
