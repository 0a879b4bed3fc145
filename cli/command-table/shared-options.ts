// The shape of a command's row, and the arguments and options that several commands share.
import type { Context } from '../context';

export const FILE: ArgumentSpec = {
  name: '[file]',
  help: 'the pipeline (default: the one in this folder)',
  offers: 'files',
};
export const RUN: ArgumentSpec = {
  name: '[run]',
  help: "the run's id (default: the latest in this workspace)",
  offers: 'runs',
};
export const NAMED_RUN: ArgumentSpec = { name: '<run>', help: "the run's id", offers: 'runs' };
export const WAITING_RUN: ArgumentSpec = {
  name: '[run]',
  help: "the run's id (default: the only one that waits)",
  offers: 'runs',
};

export const FOLDER: OptionSpec = {
  flags: '-C <dir>',
  help: 'work as if started in this folder',
  repeatable: true,
  offers: 'folders',
};

export const JSON_OUTPUT: OptionSpec = { flags: '--json', help: 'print the result as JSON' };

export function formats(...others: string[]): OptionSpec[] {
  return [
    { flags: '--format <format>', help: 'how to print the result', choices: ['pretty', 'json', ...others] },
    { flags: '--json', help: 'the same as --format json' },
  ];
}

export function input(help: string): OptionSpec {
  return { flags: '-i, --input <name=value>', help, repeatable: true };
}

export const REMOTE: OptionSpec = {
  flags: '--remote <name-or-url>',
  help: 'the git remote that shares runs (default: $PAWL_REMOTE)',
};

export const TAKE_OVER: OptionSpec = {
  flags: '--take-over',
  help: 'even if the run was last seen running on another machine',
};

const DRIVING: OptionSpec[] = [
  { flags: '--no-prompt', help: 'ask nothing, even on a terminal' },
  JSON_OUTPUT,
];

export const RESUMING: OptionSpec[] = [
  { flags: '--restore', help: 'if files changed since the run stopped, restore the checkpoint' },
  { flags: '--keep-files', help: 'if files changed since the run stopped, keep them' },
  { flags: '--pinned', help: "if the pipeline changed, keep to the run's own plan" },
  { flags: '--accept-changes', help: 'if the pipeline changed, use it for the stages that are left' },
  REMOTE,
  TAKE_OVER,
  ...DRIVING,
];

export const UNTIL: OptionSpec = {
  flags: '--until <stage>',
  help: 'pause once this stage has finished',
  offers: 'stages',
};

export const JOBS: OptionSpec = {
  flags: '--jobs <n>',
  help: 'how many stages may work at once (default: 4)',
};

export const TARGET: OptionSpec[] = [
  { flags: '--before <stage>', help: 'go back to just before this stage began', offers: 'stages' },
  { flags: '--to <checkpoint>', help: 'go back to this checkpoint of the history' },
];

export const DECISION: OptionSpec[] = [
  { flags: '--stage <path>', help: 'the stage to decide, if several wait', offers: 'stages' },
  { flags: '--request <id>', help: 'decide only this request, and refuse if it is stale' },
  { flags: '--by <name>', help: 'who decides (default: you)' },
  { flags: '--no-resume', help: 'record the decision, and do not continue the run' },
  ...RESUMING,
];

export const DISCARD: OptionSpec = {
  flags: '--restore',
  help: "restore the files even if that undoes a person's edits",
};

/** What shell completion offers for a value. `stages` are a run's, and `planned stages` a pipeline's. */
export type Offer =
  | 'files'
  | 'folders'
  | 'runs'
  | 'stages'
  | 'planned stages'
  | 'revisions'
  | 'presets'
  | 'pages'
  | 'commands'
  | string[];

export interface ArgumentSpec {
  name: string;
  help: string;
  offers?: Offer;
  /** A flag that stands in its place. */
  unless?: string;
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

/** The exit code. A command that can only succeed or throw gives none. */
// biome-ignore lint/suspicious/noConfusingVoidType: it is the result of a function that returns nothing
type Result = number | void;

interface Command {
  /** A method, so that each command can narrow `options` to those of its own row. */
  run(context: Context, args: string[], options: object, table: CommandSpec[]): Result | Promise<Result>;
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
