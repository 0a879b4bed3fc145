import type { Context } from '../context';

/** What shell completion offers for a value. `stages` are a run's, and `planned stages` a pipeline's. */
export type Offer =
  'files' | 'folders' | 'runs' | 'stages' | 'planned stages' | 'presets' | 'commands' | string[];

export interface ArgumentSpec {
  name: string;
  help: string;
  offers?: Offer;
}

export interface OptionSpec {
  flags: string;
  help: string;
  /** The first choice is the default. */
  choices?: string[];
  offers?: Offer;
  repeatable?: boolean;
  required?: boolean;
}

interface Command {
  /** Returns the exit code. A method, so that each command can narrow `options` to those of its own row. */
  run(context: Context, args: string[], options: object, table: CommandSpec[]): number | Promise<number>;
}

export interface CommandSpec {
  name: string;
  /** Other tools' names for the command. They are not accepted, only answered with "Did you mean". */
  synonyms?: string[];
  help: string;
  argument?: ArgumentSpec | ArgumentSpec[];
  options: OptionSpec[];
  examples: string[];
  load(): Promise<Command['run']>;
}
