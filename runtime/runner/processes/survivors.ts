import { removeUnmasked } from '../../store/unmasked';
import { notedContainers, removeContainer, stopContainer } from '../container/clean-up';
import { markActive } from './heartbeat';
import { readPidFile, removePidFile } from './pid-file';
import { type Age, endTrees, type ProcessTree } from './process-tree';
import { removePrivateFolder } from './temp-folder';

/**
 * Ends what a dead owner left running, and removes what it had yet to mask. Gives the number of processes and
 * running containers found.
 * Call it with the run's lock held, before opening a launcher. It throws if a container may be left.
 */
export async function endSurvivors(dir: string, age: Age = 'stale'): Promise<number> {
  const { trees, privateFolder } = readPidFile(dir);
  const containers = notedContainers(dir);
  const startedOne = (tree: ProcessTree): boolean => containers.some(({ token }) => token === tree.token);
  const end = async (some: ProcessTree[]): Promise<number> => (some.length > 0 ? endTrees(some, age) : 0);
  const endContainers = async (): Promise<number> => {
    const running = await Promise.all(containers.map(stopContainer));
    return running.filter(Boolean).length + (await end(trees.filter(startedOne)));
  };
  const [plain, contained] = await Promise.all([
    end(trees.filter((tree) => !startedOne(tree))),
    endContainers(),
  ]);
  if (plain + contained > 0) markActive(dir);
  removeUnmasked(dir);
  if (privateFolder) removePrivateFolder(privateFolder);
  await Promise.all(containers.map((container) => removeContainer(dir, container)));
  removePidFile(dir);
  return plain + contained;
}
