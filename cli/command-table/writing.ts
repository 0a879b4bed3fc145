import { type CommandSpec, FILE, formats, input, JSON_OUTPUT } from './shared-options';

export const WRITING: CommandSpec[] = [
  {
    name: 'init',
    synonyms: ['new', 'create'],
    help: 'write a first pipeline for this project',
    argument: { name: '[file]', help: 'the file to write (default: pipeline.yaml)', offers: 'files' },
    options: [
      {
        flags: '--template <job>',
        help: 'start from a job for an agent: feature, bugfix or modules',
        offers: ['feature', 'bugfix', 'modules'],
      },
      JSON_OUTPUT,
    ],
    examples: ['pawl init', 'pawl init --template bugfix', 'pawl init release.pipeline.yaml'],
    load: async () => (await import('../commands/init')).init,
  },
  {
    name: 'validate',
    synonyms: ['lint'],
    help: 'report every mistake in pipelines',
    argument: {
      name: '[paths...]',
      help: 'files, or folders to search (default: this folder)',
      offers: 'files',
    },
    options: [{ flags: '--strict', help: 'fail on warnings too' }, ...formats('sarif', 'github')],
    examples: ['pawl validate', 'pawl validate . --strict --format github'],
    load: async () => (await import('../commands/validate')).validate,
  },
  {
    name: 'plan',
    synonyms: ['graph'],
    help: 'show what a run would do, and run nothing',
    argument: FILE,
    options: formats('mermaid'),
    examples: ['pawl plan', 'pawl plan release.pipeline.yaml --format mermaid'],
    load: async () => (await import('../commands/plan')).plan,
  },
  {
    name: 'check',
    help: "run a gate's machine checks on the files as they are",
    argument: [
      {
        name: '[stage]',
        help: "the stage's path, unless --all is given",
        offers: 'planned stages',
        unless: '--all',
      },
      FILE,
    ],
    options: [
      { flags: '--all', help: 'check every gate' },
      { flags: '--clean', help: 'check in a fresh worktree, without ignored files' },
      {
        flags: '--base <rev>',
        help: 'hold what has changed since this commit to protect and the guard',
        offers: 'revisions',
      },
      { flags: '--hook', help: "be an agent's stop hook: keep it working while a gate fails" },
      input("give an input (default: the latest run's)"),
      ...formats('github'),
    ],
    examples: [
      'pawl check implement',
      "pawl check 'audit[billing]' nightly.pipeline.yaml",
      'pawl check --all --base origin/main',
    ],
    load: async () => (await import('../commands/check')).check,
  },
  {
    name: 'requirements',
    help: "list and lint a requirements file's criteria",
    argument: { name: '<file>', help: 'a file of criteria, or a folder of them', offers: 'files' },
    options: [JSON_OUTPUT],
    examples: [
      'pawl requirements .kiro/specs/payments/requirements.md',
      'pawl requirements openspec/changes/add-refunds',
    ],
    load: async () => (await import('../commands/requirements')).requirements,
  },
  {
    name: 'import',
    help: 'turn a spec or a checklist into a pipeline',
    argument: {
      name: '<spec>',
      help: "a spec's folder, a Markdown checklist, a BMAD story or a prd.json",
      offers: 'files',
    },
    options: [
      { flags: '--all', help: 'keep the tasks that are ticked as done' },
      {
        flags: '-o, --output <file>',
        help: 'the file to write (default: NAME.pipeline.yaml)',
        offers: 'files',
      },
      {
        flags: '--agent <preset>',
        help: 'the agent that works and judges (default: claude)',
        offers: 'presets',
      },
      JSON_OUTPUT,
    ],
    examples: [
      'pawl import .kiro/specs/payments',
      'pawl import openspec/changes/add-search',
      'pawl import specs/001-search --all -o search.pipeline.yaml',
    ],
    load: async () => (await import('../commands/import')).importCommand,
  },
];
