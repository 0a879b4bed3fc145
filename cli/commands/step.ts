import { Caller } from '../../runtime/control/caller';
import { problem } from '../../runtime/errors';
import { bytesOf, textOf } from '../bytes';
import { type Captured, capture } from '../capture';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal, reportFailure } from '../failure';

const LIMIT_MIB = 4;

export default async function step(
  context: Context,
  [name = '', ...argv]: string[],
  { once = false }: { once?: boolean },
): Promise<number> {
  // Without it, Pawl would take the command's flags for its own.
  if (process.argv.at(-argv.length - 1) !== '--')
    throw refusal('usage', 'Put -- between the step and its command: pawl step NAME [--once] -- COMMAND.');
  const print = (bytes: Buffer): void => {
    if (!context.out.closed) context.out.stream.write(bytes);
  };
  let ran: Captured | undefined;
  try {
    const saved = await new Caller().step({ name, action: argv, once }, async (key) => {
      ran = await capture(argv, { PAWL_IDEMPOTENCY_KEY: key }, LIMIT_MIB * 1024 * 1024, print);
      if (ran.fault) throw refusal('not-started', `Step ${name} could not start: ${ran.fault}`);
      if (ran.code !== 0) throw ran;
      if (!ran.output) throw problem('too-large', { what: `The output of step ${name}`, mib: LIMIT_MIB });
      return textOf(ran.output);
    });
    // A step that a person resolved has no output.
    if (!ran && typeof saved === 'string') print(bytesOf(saved));
    return EXIT.ok;
  } catch (error) {
    if (!ran) throw error;
    if (error !== ran) reportFailure(context, error);
    return ran.code || EXIT.failed;
  }
}
