import type { Context } from '../context';

/** What a shell offers for a value. `stages` are a run's, and `planned stages` a pipeline's. */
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
  /** The first is the default. */
  choices?: string[];
  offers?: Offer;
  repeatable?: boolean;
  required?: boolean;
}

export interface CommandModule {
  /** Returns the exit code. Each command declares the options that its row in the table gives it. */
  default(context: Context, args: string[], options: object, table: CommandSpec[]): number | Promise<number>;
}

export interface CommandSpec {
  name: string;
  /** What other tools call it. These are not accepted, but lead to it. */
  synonyms?: string[];
  help: string;
  argument?: ArgumentSpec | ArgumentSpec[];
  options: OptionSpec[];
  examples: string[];
  load(): Promise<CommandModule>;
}
