import { loadRun } from '../../runtime/operations/load';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { PlainProgress } from '../progress/plain';
import { wayBack } from '../views/next-commands';
import { printOutcome } from '../views/run';

export async function load(context: Context, [file = '']: string[]): Promise<number> {
  const progress = new PlainProgress(context.human, wayBack(context));
  const run = await loadRun(file, process.cwd(), (event) => progress.show(event));
  progress.rest();
  printOutcome(context, run);
  return EXIT.ok;
}
