import {
  type CommandSpec,
  DISCARD,
  input,
  JSON_OUTPUT,
  NAMED_RUN,
  REMOTE,
  RUN,
  TAKE_OVER,
  TARGET,
} from './shared-options';

export const GOING_BACK: CommandSpec[] = [
  {
    name: 'rewind',
    synonyms: ['undo', 'rollback', 'reset'],
    help: 'take a run back to a checkpoint, with any saved files',
    argument: RUN,
    options: [...TARGET, DISCARD, REMOTE, TAKE_OVER, JSON_OUTPUT],
    examples: ['pawl rewind --before implement', 'pawl rewind --to c4'],
    load: async () => (await import('../commands/rewind')).rewind,
  },
  {
    name: 'fork',
    help: 'make a new run from a checkpoint, in a worktree of its own',
    argument: RUN,
    options: [
      ...TARGET,
      { flags: '--id <id>', help: 'name the new run' },
      input('change an input (repeatable)'),
      {
        flags: '--set <stage.output=value>',
        help: "change a finished stage's output (repeatable)",
        repeatable: true,
      },
      REMOTE,
      JSON_OUTPUT,
    ],
    examples: ['pawl fork --before implement -i model=large', 'pawl fork --to c4 --set plan.risk=low'],
    load: async () => (await import('../commands/fork')).fork,
  },
  {
    name: 'repair',
    help: 'take a damaged run back to its last sound record',
    argument: NAMED_RUN,
    options: [JSON_OUTPUT],
    examples: ['pawl repair nightly'],
    load: async () => (await import('../commands/repair')).repair,
  },
];
