import { type CommandSpec, FILE, input, JOBS, JSON_OUTPUT, RESUMING, RUN, UNTIL } from './shared-options';

export const RUNNING: CommandSpec[] = [
  {
    name: 'run',
    synonyms: ['start', 'exec'],
    help: 'start a new run of a pipeline',
    argument: FILE,
    options: [
      input('give an input (repeatable)'),
      { flags: '--id <id>', help: 'name the run; if it exists, resume it' },
      {
        flags: '--continue',
        help: "resume the latest run that was interrupted, paused or stopped by an agent's limit",
      },
      { ...UNTIL, offers: 'planned stages' },
      JOBS,
      { flags: '--worktree', help: 'work in a worktree on the branch pawl/RUN, and leave your files alone' },
      { flags: '--no-worktree', help: 'work in your own files, though the pipeline has "worktree: true"' },
      { flags: '--detach', help: 'return once the run has started, and leave it running' },
      ...RESUMING,
    ],
    examples: ['pawl run', 'pawl run release.pipeline.yaml -i version=1.4.0', 'pawl run --worktree --detach'],
    load: async () => (await import('../commands/run')).run,
  },
  {
    name: 'resume',
    synonyms: ['continue', 'retry'],
    help: 'continue a run from where it stopped',
    argument: RUN,
    options: [UNTIL, JOBS, ...RESUMING],
    examples: ['pawl resume', 'pawl resume --accept-changes'],
    load: async () => (await import('../commands/resume')).resume,
  },
  {
    name: 'tell',
    help: 'give a working agent a message',
    argument: RUN,
    options: [
      { flags: '-m, --message <text>', help: 'what to tell it', required: true },
      { flags: '--stage <path>', help: 'the stage, if several agents are working', offers: 'stages' },
      JSON_OUTPUT,
    ],
    examples: ["pawl tell -m 'Use the v2 endpoint, not v1'"],
    load: async () => (await import('../commands/tell')).tell,
  },
  {
    name: 'pause',
    help: 'ask a run to stop at its next checkpoint',
    argument: RUN,
    options: [JSON_OUTPUT],
    examples: ['pawl pause'],
    load: async () => (await import('../commands/pause-cancel')).pause,
  },
  {
    name: 'cancel',
    synonyms: ['stop', 'kill', 'abort'],
    help: 'stop a run and its processes',
    argument: RUN,
    options: [JSON_OUTPUT],
    examples: ['pawl cancel'],
    load: async () => (await import('../commands/pause-cancel')).cancel,
  },
];
