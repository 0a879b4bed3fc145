import { Caller } from '../../runtime/owner/mailbox/caller';
import type { Context } from '../context';
import { EXIT } from '../exit';

export default async function giveUp(
  _context: Context,
  _args: string[],
  { message }: { message: string },
): Promise<number> {
  await new Caller().call({ type: 'give-up', message });
  return EXIT.failed;
}
