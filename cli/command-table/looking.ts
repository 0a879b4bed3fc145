import { type CommandSpec, JSON_OUTPUT, RUN } from './shared-options';

export const LOOKING: CommandSpec[] = [
  {
    name: 'list',
    synonyms: ['ls', 'ps', 'runs'],
    help: 'list runs, newest first',
    options: [JSON_OUTPUT],
    examples: ['pawl list'],
    load: async () => (await import('../commands/list')).list,
  },
  {
    name: 'status',
    synonyms: ['show', 'info'],
    help: "show a run's stages, verdicts and what to do next",
    argument: RUN,
    options: [JSON_OUTPUT],
    examples: ['pawl status', 'pawl status --json'],
    load: async () => (await import('../commands/status')).status,
  },
  {
    name: 'logs',
    synonyms: ['tail'],
    help: "print the output of a run's work and checks",
    argument: RUN,
    options: [
      { flags: '--stage <path>', help: 'only this stage', offers: 'stages' },
      { flags: '-f, --follow', help: 'keep printing until the run comes to rest' },
      { flags: '--json', help: 'list the log files as JSON' },
    ],
    examples: ['pawl logs --stage test', 'pawl logs -f'],
    load: async () => (await import('../commands/logs')).logs,
  },
  {
    name: 'history',
    synonyms: ['checkpoints'],
    help: "list a run's checkpoints, and what each changed",
    argument: RUN,
    options: [JSON_OUTPUT],
    examples: ['pawl history'],
    load: async () => (await import('../commands/history')).history,
  },
  {
    name: 'diff',
    help: 'show the changes that a run made to files',
    argument: RUN,
    options: [
      { flags: '--stage <path>', help: "only this stage's changes", offers: 'stages' },
      { flags: '--checkpoint <id>', help: "only this checkpoint's changes" },
      { flags: '--json', help: 'list the changed files as JSON' },
    ],
    examples: ['pawl diff --stage implement', 'pawl diff my-fork | git apply'],
    load: async () => (await import('../commands/diff')).diff,
  },
  {
    name: 'report',
    help: 'show each requirement with its evidence and verdict',
    argument: RUN,
    options: [
      { flags: '--format <format>', help: 'how to write it', choices: ['markdown', 'junit', 'html', 'pr'] },
      { flags: '-o, --output <file>', help: 'write to this file, not to standard output', offers: 'files' },
      { flags: '--strict', help: 'exit 1 unless all passed on the final files, with no caution' },
      { flags: '--json', help: 'print what the report is made from' },
    ],
    examples: [
      'pawl report >> "$GITHUB_STEP_SUMMARY"',
      'pawl report --format html -o report.html',
      'pawl report --format pr > description.md',
    ],
    load: async () => (await import('../commands/report')).report,
  },
];
