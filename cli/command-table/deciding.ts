import { type CommandSpec, DECISION, input, WAITING_RUN } from './shared-options';

export const DECIDING: CommandSpec[] = [
  {
    name: 'approve',
    synonyms: ['accept'],
    help: 'approve what a run waits for, and continue it',
    argument: WAITING_RUN,
    options: [{ flags: '-m, --message <text>', help: 'a comment to record' }, ...DECISION],
    examples: ['pawl approve', "pawl approve -m 'Read the migration' --no-resume"],
    load: async () => (await import('../commands/decide')).approve,
  },
  {
    name: 'reject',
    synonyms: ['deny'],
    help: 'fail the attempt that waits, and say why',
    argument: WAITING_RUN,
    options: [
      { flags: '-m, --message <text>', help: 'why: the next attempt gets it as feedback', required: true },
      ...DECISION,
    ],
    examples: ["pawl reject -m 'Keep the old column until the next release'"],
    load: async () => (await import('../commands/decide')).reject,
  },
  {
    name: 'answer',
    help: "answer a run's question, and continue it",
    argument: WAITING_RUN,
    options: [input('give a field of the answer (repeatable)'), ...DECISION],
    examples: ['pawl answer -i region=eu -i replicas=3'],
    load: async () => (await import('../commands/decide')).answer,
  },
  {
    name: 'resolve',
    help: 'say whether an effect in doubt happened, and continue',
    argument: WAITING_RUN,
    options: [
      { flags: '--done', help: 'it happened: go on without running it again' },
      { flags: '--redo', help: 'it did not happen: run it again' },
      input("with --done, give one of the stage's outputs (repeatable)"),
      ...DECISION,
    ],
    examples: ['pawl resolve --done -i version=1.4.0', 'pawl resolve --redo'],
    load: async () => (await import('../commands/decide')).resolve,
  },
];
