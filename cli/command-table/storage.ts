import { type CommandSpec, DISCARD, JSON_OUTPUT, NAMED_RUN, TAKE_OVER } from './shared-options';

export const STORAGE: CommandSpec[] = [
  {
    name: 'export',
    help: 'write a run, with its checkpoints, to a file',
    argument: [NAMED_RUN, { name: '<file>', help: 'the bundle to write', offers: 'files' }],
    options: [JSON_OUTPUT],
    examples: ['pawl export nightly ../nightly.pawl'],
    load: async () => (await import('../commands/export')).exportCommand,
  },
  {
    name: 'load',
    help: 'take in an exported run, and restore its files',
    argument: { name: '<file>', help: 'a bundle that "pawl export" wrote', offers: 'files' },
    options: [
      {
        flags: '--worktree',
        help: 'load it into a worktree on the branch pawl/RUN, and leave your files alone',
      },
      DISCARD,
      JSON_OUTPUT,
    ],
    examples: ['pawl load ../nightly.pawl', 'pawl load ../nightly.pawl --worktree'],
    load: async () => (await import('../commands/load')).load,
  },
  {
    name: 'gc',
    synonyms: ['clean', 'prune', 'rm', 'remove', 'delete'],
    help: 'remove old runs that passed, and free their space',
    options: [
      { flags: '--dry-run', help: 'say which runs would go, and change nothing' },
      { flags: '--remove <run>', help: 'remove only this run, even if it is unfinished', offers: 'runs' },
      { flags: '--remote [name-or-url]', help: 'with --remove, remove it from this git remote too' },
      TAKE_OVER,
      JSON_OUTPUT,
    ],
    examples: ['pawl gc --dry-run', 'pawl gc --remove nightly'],
    load: async () => (await import('../commands/gc')).gc,
  },
];
