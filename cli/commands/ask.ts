import { Caller } from '../../runtime/owner/mailbox/caller';
import type { Context } from '../context';
import { EXIT } from '../exit';

export default async function ask(context: Context, [key = '', message = '']: string[]): Promise<number> {
  context.out.write(`${await new Caller().askText(key, message)}\n`);
  return EXIT.ok;
}
