// Arguments and options that several commands share.
import type { OptionSpec } from './spec';

export const FILE = { name: '[file]', help: 'the pipeline (default: the one in this folder)' };
export const RUN = { name: '[run]', help: "the run's id (default: the latest in this workspace)" };
export const NAMED_RUN = { name: '<run>', help: "the run's id" };
export const WAITING_RUN = { name: '[run]', help: "the run's id (default: the only one that waits)" };

export const JSON_OUTPUT: OptionSpec = { flags: '--json', help: 'print the result as JSON' };

export function formats(...others: string[]): OptionSpec[] {
  return [
    { flags: '--format <format>', help: 'how to print the result', choices: ['pretty', 'json', ...others] },
    { flags: '--json', help: 'the same as --format json' },
  ];
}

export const DRIVING: OptionSpec[] = [
  { flags: '--no-prompt', help: 'ask nothing, even on a terminal' },
  JSON_OUTPUT,
];

export const RESUMING: OptionSpec[] = [
  { flags: '--restore', help: 'if files changed since the run stopped, restore the checkpoint' },
  { flags: '--keep-files', help: 'if files changed since the run stopped, keep them' },
  { flags: '--pinned', help: "if the pipeline changed, keep to the run's own plan" },
  { flags: '--accept-changes', help: 'if the pipeline changed, use it for the stages that are left' },
  ...DRIVING,
];

export const UNTIL: OptionSpec = { flags: '--until <stage>', help: 'pause once this stage has finished' };

export const JOBS: OptionSpec = {
  flags: '--jobs <n>',
  help: 'how many stages may work at once (default: 4)',
};

export const TARGET: OptionSpec[] = [
  { flags: '--before <stage>', help: 'go back to just before this stage began' },
  { flags: '--to <checkpoint>', help: 'go back to this checkpoint of the history' },
];

export const DECIDING: OptionSpec[] = [
  { flags: '--stage <path>', help: 'the stage to decide, if several wait' },
  { flags: '--request <id>', help: 'decide only this request, and refuse if it is stale' },
  { flags: '--by <name>', help: 'who decides (default: you)' },
  { flags: '--no-resume', help: 'record the decision, and do not continue the run' },
  ...RESUMING,
];
