import type { Context } from '../context';

interface ArgumentSpec {
  name: string;
  help: string;
}

export interface OptionSpec {
  flags: string;
  help: string;
  /** The first is the default. */
  choices?: string[];
  repeatable?: boolean;
  required?: boolean;
}

export interface CommandModule {
  /** Returns the exit code. Each command declares the options that its row in the table gives it. */
  default(context: Context, args: string[], options: object): number | Promise<number>;
}

export interface CommandSpec {
  name: string;
  /** Its heading in the help. */
  group: 'Writing' | 'Running' | 'Deciding' | 'Looking' | 'Going back' | 'Keeping' | 'Inside a stage';
  help: string;
  argument?: ArgumentSpec | ArgumentSpec[];
  /** What follows the first argument. */
  second?: { name: string; help: string };
  options: OptionSpec[];
  examples: string[];
  load(): Promise<CommandModule>;
}
