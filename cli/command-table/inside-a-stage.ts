import type { CommandSpec } from './shared-options';

export const INSIDE_A_STAGE: CommandSpec[] = [
  {
    name: 'step',
    help: 'run a command and take a checkpoint, or replay its output',
    argument: [
      { name: '<name>', help: 'with the command, what the step is known by' },
      { name: '<command...>', help: 'the program and its arguments, after --' },
    ],
    options: [{ flags: '--once', help: 'never run it again unless a person says so' }],
    examples: ['pawl step build -- make all', 'id=$(pawl step charge --once -- ./charge.sh 1200)'],
    load: async () => (await import('../commands/step')).step,
  },
  {
    name: 'state',
    help: "save the work's state with its files, or print it",
    argument: [
      { name: '<action>', help: 'set or get', offers: ['set', 'get'] },
      { name: '[json]', help: 'the state to set, or - to read it from standard input' },
    ],
    options: [
      { flags: '--at <position>', help: 'with set, where the work stands, such as after-model' },
      { flags: '--json', help: 'with get, print { state, position }' },
    ],
    examples: ['pawl state set 3', 'pawl state set - --at after-tools < state.json', 'pawl state get'],
    load: async () => (await import('../commands/inside-a-stage')).state,
  },
  {
    name: 'ask',
    help: 'wait for a person, and print the answer',
    argument: [
      { name: '<key>', help: 'what the answer is saved under' },
      { name: '<message>', help: 'the question' },
    ],
    options: [],
    examples: ["region=$(pawl ask region 'Which region?')"],
    load: async () => (await import('../commands/inside-a-stage')).ask,
  },
  {
    name: 'usage',
    help: 'add to what the stage has spent',
    options: [
      { flags: '--cost <dollars>', help: 'in US dollars, which budget.cost counts' },
      { flags: '--tokens <count>', help: "a model's tokens, in and out" },
    ],
    examples: ['pawl usage --cost 0.42 --tokens 18300'],
    load: async () => (await import('../commands/inside-a-stage')).usage,
  },
  {
    name: 'give-up',
    help: 'stop the stage, with no retry',
    options: [{ flags: '-m, --message <text>', help: 'why the work cannot be done', required: true }],
    examples: ["pawl give-up -m 'The spec contradicts itself'"],
    load: async () => (await import('../commands/inside-a-stage')).giveUp,
  },
];
