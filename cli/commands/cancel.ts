import { cancelRun } from '../../runtime/cancel';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { namedRun } from '../runs';
import { printOutcome } from '../views/run';

export default async function cancel(context: Context, [id]: string[]): Promise<number> {
  printOutcome(context, await cancelRun(namedRun(id)));
  return EXIT.ok;
}
