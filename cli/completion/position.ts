// What can be completed at the cursor, worked out from the command table alone.
import {
  type ArgumentSpec,
  type CommandSpec,
  FOLDER,
  type Offer,
  type OptionSpec,
} from '../command-table/shared-options';

const HELP_FLAG: OptionSpec = { flags: '-h, --help', help: 'show help' };
const VERSION_FLAG: OptionSpec = { flags: '-V, --version', help: 'show the version' };

type Known = Pick<CommandSpec, 'name' | 'help' | 'argument' | 'options'>;

const HELP_COMMAND: Known = {
  name: 'help',
  help: 'show help for a command',
  argument: { name: '[command]', help: '', offers: 'commands' },
  options: [],
};

export interface Candidate {
  word: string;
  help?: string;
}

export interface Position {
  /** Either the candidates themselves, or where to look them up. */
  offer: Candidate[] | Exclude<Offer, string[] | 'commands'>;
  /** The `--flag=` that the current word starts with. */
  prefix: string;
  /** What was given to `-C`. */
  folders: string[];
  /** The command's arguments so far. */
  args: string[];
}

function namesOf({ flags }: OptionSpec): string[] {
  return flags.split(/,? /).filter((part) => part.startsWith('-'));
}

function optionsOf(command: Known | undefined): OptionSpec[] {
  return [...(command ? command.options : [VERSION_FLAG]), FOLDER, HELP_FLAG];
}

function optionWithValue(command: Known | undefined, name: string): OptionSpec | undefined {
  return optionsOf(command).find((option) => option.flags.endsWith('>') && namesOf(option).includes(name));
}

function argumentAt({ argument = [] }: Known, index: number, words: string[]): ArgumentSpec | undefined {
  const all = [argument].flat().filter(({ unless }) => !(unless && words.includes(unless)));
  return all[index] ?? all.find(({ name }) => name.includes('...'));
}

function expand(known: Known[], offer: Offer = []): Position['offer'] {
  if (offer === 'commands') return known.map(({ name, help }) => ({ word: name, help }));
  return Array.isArray(offer) ? offer.map((word) => ({ word })) : offer;
}

/** `words` follow the program's name, and `current` is the one at the cursor. */
export function positionOf(table: CommandSpec[], words: string[], current: string): Position {
  const known = [...table, HELP_COMMAND];
  const position: Position = { offer: [], prefix: '', folders: [], args: [] };
  let command: Known | undefined;
  let awaited: OptionSpec | undefined;
  for (const word of words) {
    if (awaited) {
      if (awaited === FOLDER) position.folders.push(word);
      awaited = undefined;
    } else if (word === '--') return { ...position, offer: 'files' };
    else if (word.startsWith('-')) awaited = optionWithValue(command, word);
    else if (command) position.args.push(word);
    else {
      command = known.find(({ name }) => name === word);
      if (!command) return position;
    }
  }
  if (!awaited && /^--[^=]+=/.test(current)) {
    position.prefix = current.slice(0, current.indexOf('=') + 1);
    awaited = optionWithValue(command, position.prefix.slice(0, -1));
  }
  if (awaited) return { ...position, offer: expand(known, awaited.choices ?? awaited.offers) };
  if (current.startsWith('-')) {
    const flags = optionsOf(command).flatMap((option) =>
      namesOf(option).map((word) => ({ word, help: option.help })),
    );
    return { ...position, prefix: '', offer: flags };
  }
  return {
    ...position,
    offer: expand(known, command ? argumentAt(command, position.args.length, words)?.offers : 'commands'),
  };
}
