import { cancelRun } from '../../runtime/operations/cancel';
import { settledRun } from '../arguments/find-run';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { printOutcome } from '../views/run';

export default async function cancel(context: Context, [id]: string[]): Promise<number> {
  printOutcome(context, await cancelRun(await settledRun(context, id)));
  return EXIT.ok;
}
