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

interface Command {
  /** Returns the exit code. A method, so that each command can narrow `options` to those of its own row. */
  run(context: Context, args: string[], options: object, table: CommandSpec[]): number | Promise<number>;
}

export interface CommandSpec {
  name: string;
  /** What other tools call it. These are not accepted, but lead to it. */
  synonyms?: string[];
  help: string;
  argument?: ArgumentSpec | ArgumentSpec[];
  options: OptionSpec[];
  examples: string[];
  load(): Promise<Command['run']>;
}
