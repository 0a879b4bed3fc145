// The jobs that `pawl init` can start from, each fitted to a project's own commands.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a pipeline's expressions.
import type { Document, Node, YAMLMap } from 'yaml';
import { comment, commentOn } from '../../compiler/import/project-tests';
import type { JobName } from '../../compiler/import/templates';
import type { Project } from '../projects/project';
import { projectCriteria } from './init-template';

interface Job {
  /** The inputs of the first run, as `-i` takes them. */
  example(project: Project): string[];
  write(document: Document, project: Project): JobParts;
}

interface JobParts {
  description: string;
  inputs: object;
  stages: Node[];
  /** Whether a gate names the reviewer. */
  judged: boolean;
}

const ATTEMPTS = 3;
const SPEC_FILE = 'specs/${{ run.id }}.md';

/** Stages set apart from each other, each under its comment. */
function stageList(document: Document, ...stages: [about: string, stage: object][]): Node[] {
  return stages.map(([about, stage], index) =>
    Object.assign(document.createNode(stage), { spaceBefore: index > 0, commentBefore: comment(about) }),
  );
}

const feature: Job = {
  example: () => ['idea=What to build'],
  write: (document, project) => ({
    description: 'Adds a feature, with its requirements and its tests.',
    judged: true,
    inputs: { idea: { description: 'What to build, and why' } },
    stages: stageList(
      document,
      [
        'To read the requirements before they are built, run with: --until specify',
        {
          id: 'specify',
          name: 'Write the requirements',
          prompt: `Read the code that this idea touches, and write its requirements to ${SPEC_FILE}. Change no other file.

\${{ inputs.idea }}

Start with a paragraph on what it is for. Then, under the heading "## Acceptance Criteria", number a few sentences that
a test could check, such as "1. When the input is empty, the parser shall throw a TypeError." Ask for no more than the idea does.
`,
          retry: ATTEMPTS,
          gate: [
            {
              require: 'The feature shall have written requirements.',
              run: document.createNode(['pawl', 'requirements', SPEC_FILE], { flow: true }),
            },
          ],
        },
      ],
      [
        '',
        {
          id: 'implement',
          name: 'Build the feature, with tests',
          requirements: SPEC_FILE,
          prompt: `Build the feature that ${SPEC_FILE} describes, in the style of the code around it.
Add a test for each criterion, and update the documentation that the feature outdates.
End with two or three sentences for a reviewer, on what you changed and why.
`,
          protect: project.inGit ? document.createNode(['specs/**'], { flow: true }) : undefined,
          retry: ATTEMPTS,
          gate: [
            ...projectCriteria(document, project),
            { ref: 'all', judge: 'reviewer' },
            {
              id: 'tested',
              require: 'The change shall include a test of each behaviour that it adds.',
              judge: 'reviewer',
            },
          ],
        },
      ],
    ),
  }),
};

const bugfix: Job = {
  example: () => ['bug=What goes wrong'],
  write(document, project) {
    const runner = project.tests?.runner;
    const reproduce = {
      id: 'reproduce',
      name: 'Add a test that shows the bug',
      prompt: `Add a test that fails because of this bug, beside the project's other tests. Do not fix the bug.

\${{ inputs.bug }}
`,
      guard: 'off',
      outputs: runner
        ? { test: { description: "The new test's own name, as the test runner prints it" } }
        : undefined,
    };
    const fix = {
      id: 'fix',
      name: 'Fix the bug',
      prompt: `A new test shows this bug. Find its cause and fix that, without changing the test.

\${{ inputs.bug }}

End with two or three sentences for a reviewer, on the cause and the fix.
`,
      retry: ATTEMPTS,
      gate: [
        ...regression(document, project),
        ...projectCriteria(document, project),
        {
          id: 'general',
          require: "The fix shall have no special case for the test's values.",
          judge: 'reviewer',
        },
      ],
    };
    const whole = {
      id: 'bugfix',
      stages: stageList(
        document,
        ['Its job is to change the tests, so the guard is off.', reproduce],
        ['', fix],
      ),
      gate: [
        {
          id: 'kept',
          require: 'The change shall add a test of the bug, and weaken no existing test.',
          judge: 'reviewer',
        },
      ],
    };
    return {
      description: 'Fixes a bug, and adds a test for it.',
      judged: true,
      inputs: { bug: { description: 'What goes wrong, and what should happen' } },
      stages: stageList(document, ["The group's judge sees the changes of both its stages.", whole]),
    };
  },
};

/** The check that must fail before the fix. A baseline would tolerate the new test, unless `match` names it. */
function regression(document: Document, { tests }: Project): YAMLMap[] {
  if (!tests) return [];
  const match = '${{ stages.reproduce.outputs.test }}';
  const node = document.createNode({
    id: 'regression',
    require: 'The test of the bug shall pass.',
    ...(tests.runner
      ? { tests: { ...tests.runner, match, baseline: tests.skipsIn === null ? undefined : true } }
      : { run: tests.run }),
    'fails-first': true,
  }) as YAMLMap;
  commentOn(
    node,
    'fails-first',
    'The run stops if this passes before the fix, since the test then shows no bug.',
  );
  return [node];
}

const modules: Job = {
  example: ({ modules: found }) => ['change=What to do', ...(found.length > 0 ? [] : ['modules=["a","b"]'])],
  write(document, project) {
    const { branching } = project;
    const isolated = branching !== null && !('obstacle' in branching);
    const checks = projectCriteria(document, project);
    const whole = {
      id: 'whole',
      require: 'The change shall leave the module consistent, with nothing half done.',
      judge: 'reviewer',
    };
    const stage = document.createNode({
      id: 'change',
      name: 'Make the change in each module',
      'for-each': 'inputs.modules',
      parallel: isolated ? 4 : undefined,
      workspace: isolated ? 'isolated' : undefined,
      // Without checkpoints, a failed module's changes could not be put back.
      'on-fail': project.inGit ? 'continue' : undefined,
      prompt: `Make this change in \${{ item }}, with its tests, and in no other module.

\${{ inputs.change }}

End with one sentence for a reviewer, on what you changed.
`,
      retry: ATTEMPTS,
      checkpoint: branching ? { message: 'Change ${{ item }}' } : undefined,
      gate: checks.length > 0 ? checks : [whole],
    }) as YAMLMap;
    commentOn(stage, 'workspace', 'Each module has a worktree of its own, and is merged once it passes.');
    commentOn(stage, 'on-fail', 'A module that fails leaves nothing behind, and holds up no other.');
    commentOn(
      stage,
      'gate',
      'These show that nothing broke. Add a criterion that shows that the change was made.',
    );
    const merged = projectCriteria(document, project, Boolean(project.tests?.skipsIn));
    const consistent = { require: 'The modules shall work with each other.', judge: 'reviewer' };
    const last = { id: 'together', gate: merged.length > 0 ? merged : [consistent] };
    const together: [string, object][] = isolated
      ? [['Each module was checked without the others.', last]]
      : [];
    return {
      description: 'Makes one change in each of several modules.',
      inputs: {
        change: { description: 'What to change in each module, and why' },
        modules: {
          description: 'Their folders or files',
          type: 'list',
          items: 'string',
          default: project.modules.length > 0 ? project.modules : undefined,
        },
      },
      judged: checks.length === 0,
      stages: stageList(document, ['', stage], ...together),
    };
  },
};

export const JOBS: Record<JobName, Job> = { feature, bugfix, modules };
