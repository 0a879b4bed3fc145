// `pawl state`, `ask`, `usage` and `give-up`: calls from a stage's script to the owner of its run.
import type { Json } from '../../compiler/plan';
import { quote } from '../../compiler/reporting/wording';
import { sizeOfJson } from '../../compiler/values/json-size';
import { parseNumber } from '../../compiler/values/scalars';
import { messageOf, problem } from '../../runtime/errors';
import { MAX_JSON_DEPTH, tooDeep } from '../../runtime/errors/argument-rules';
import { Caller } from '../../runtime/owner/mailbox/caller';
import { MESSAGE_LIMIT_MIB } from '../../runtime/owner/mailbox/send';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal } from '../failure';

const MOST_CHARACTERS = MESSAGE_LIMIT_MIB * 1024 * 1024;
/** Indents and escapes are not saved, so the text may be several times as long as the state. */
const MOST_BYTES = 4 * MOST_CHARACTERS;

const tooLarge = (): Error => problem('too-large', { what: 'This value', mib: MESSAGE_LIMIT_MIB });

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks.splice(0)).toString();
}

function parse(json: string): Json {
  const { characters, depth } = sizeOfJson(json, MOST_CHARACTERS);
  if (characters > MOST_CHARACTERS) throw tooLarge();
  if (depth > MAX_JSON_DEPTH) throw problem('invalid-argument', { flaw: tooDeep('state') });
  try {
    return JSON.parse(json.trim());
  } catch (error) {
    // Only the position is kept: Node's message quotes the text, which may hold a secret.
    const place = /at position \d+/.exec(messageOf(error))?.[0];
    throw refusal(
      'invalid-state',
      `The state is not valid JSON${place ? ` ${place}` : ''}. Text needs its own quotes, as in '"done"'.`,
    );
  }
}

export async function state(
  context: Context,
  [action, json]: string[],
  { at }: { at?: string },
): Promise<void> {
  if (action === 'get' && json === undefined && at === undefined) {
    const saved = await new Caller().restored();
    context.out.write(`${JSON.stringify(context.json ? saved : (saved?.state ?? null))}\n`);
  } else if (action === 'set' && json !== undefined && !context.json) {
    const caller = new Caller();
    const state = parse(json === '-' ? await readInput() : json);
    await caller.call({ type: 'state-set', state, position: at ?? null });
  } else {
    throw refusal('usage', 'Write "pawl state set JSON [--at POSITION]" or "pawl state get [--json]".');
  }
}

export async function ask(context: Context, [key = '', message = '']: string[]): Promise<void> {
  context.out.write(`${await new Caller().askText(key, message)}\n`);
}

export async function usage(
  _context: Context,
  _args: string[],
  { cost, tokens }: { cost?: string; tokens?: string },
): Promise<void> {
  if (cost === undefined && tokens === undefined)
    throw refusal('usage', 'Say what was spent, with --cost, --tokens or both.');
  const spent = {
    ...(cost !== undefined && {
      cost: amount(cost, Number.isFinite, '--cost takes a number of US dollars from 0, such as 0.42'),
    }),
    ...(tokens !== undefined && {
      tokens: amount(tokens, Number.isSafeInteger, '--tokens takes a whole number from 0'),
    }),
  };
  await new Caller().call({ type: 'usage', usage: spent });
}

function amount(given: string, fits: (value: number) => boolean, rule: string): number {
  const value = parseNumber(given.trim()) ?? -1;
  if (value < 0 || !fits(value)) throw refusal('usage', `${rule}, not ${quote(given)}.`);
  return value;
}

export async function giveUp(
  _context: Context,
  _args: string[],
  { message }: { message: string },
): Promise<number> {
  await new Caller().call({ type: 'give-up', message });
  return EXIT.failed;
}
