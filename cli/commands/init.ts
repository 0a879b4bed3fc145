import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type JobName, TEMPLATE_QUESTION, TEMPLATES } from '../../compiler/import/templates';
import { PRESETS } from '../../compiler/presets';
import { quote, quoteAll } from '../../compiler/reporting/wording';
import { messageOf, type NextCommand } from '../../runtime/errors';
import type { Context } from '../context';
import { refusal } from '../failure';
import { initTemplate } from '../pipelines/init-template';
import { findAgent } from '../pipelines/installed-agent';
import { jobTemplate } from '../pipelines/job-template';
import { JOBS } from '../pipelines/jobs';
import { describeProject, type Project } from '../projects/project';
import { indent, WRAP } from '../terminal/line';
import { mark } from '../views/marks';
import { nextLines } from '../views/next-commands';

interface Draft {
  text: string;
  remarks: string[];
  next: NextCommand[];
}

const PLAIN = 'plain';

export async function init(
  context: Context,
  [path = '.']: string[],
  { template }: { template?: string },
): Promise<void> {
  if (template !== undefined && !isJob(template)) {
    const known = quoteAll(Object.keys(JOBS), 'or');
    throw refusal('usage', `There is no template ${quote(template)}. Give --template one of ${known}.`);
  }
  const file = /\.ya?ml$/.test(path) ? path : join(path, 'pipeline.yaml');
  const named = (name: string): string[] => (path === '.' ? [] : [name]);
  // With both a .yaml and a .yml file, `pawl run` would not know which to take.
  const taken = [file, file.replace(/\.ya?ml$/, '.yaml'), file.replace(/\.ya?ml$/, '.yml')].find(existsSync);
  if (taken !== undefined) {
    const other = [
      join(dirname(file), `${template ?? 'other'}.pipeline.yaml`),
      ...(template ? ['--template', template] : []),
    ];
    throw refusal('file-exists', `${context.path(taken)} already exists, and was left as it is.`, [
      { args: ['validate', ...named(taken)], purpose: 'check it' },
      { args: ['init', ...other], purpose: 'write another' },
    ]);
  }
  const choice = template ?? (context.interactive ? await askForJob() : PLAIN);
  let draft: Draft;
  try {
    mkdirSync(dirname(file), { recursive: true });
    const project = describeProject(dirname(file));
    draft = isJob(choice)
      ? jobDraft(choice, project, named(file))
      : {
          text: initTemplate(project),
          remarks: [],
          next: [{ args: ['run', ...named(file)], purpose: 'run it' }],
        };
    writeFileSync(file, draft.text, { flag: 'wx' });
  } catch (error) {
    throw refusal('unwritable-file', `Cannot write ${context.path(file)}: ${messageOf(error)}`);
  }
  context.human.print([
    [mark('passed'), ` Wrote ${context.path(file)}.`],
    ...indent(draft.remarks.map((remark) => [WRAP, remark])),
    [],
    ...nextLines(context, draft.next),
  ]);
  if (context.json) context.out.json({ file });
}

function isJob(name: string): name is JobName {
  return Object.hasOwn(JOBS, name);
}

async function askForJob(): Promise<string> {
  const { choose } = await import('../prompts/inputs');
  const choice = await choose(
    TEMPLATE_QUESTION,
    TEMPLATES.map(({ name, title, detail }): [string, string] => [
      name ?? PLAIN,
      detail ? `${title}, ${detail}` : title,
    ]),
  );
  if (choice === null) throw refusal('usage', 'Nothing was chosen, so nothing was written.');
  return choice;
}

/** `file` is how commands name the pipeline, if they must. */
function jobDraft(job: JobName, project: Project, file: string[]): Draft {
  const { agent, installed } = findAgent();
  const { tests, branching, inGit } = project;
  const remarks = [
    installed
      ? `Its agent is ${agent}.`
      : `No agent was found on PATH, so it names ${agent}. Install that with: ${PRESETS[agent].install}`,
    tests
      ? `Its gates run "${tests.run}".`
      : 'No test command was found, so no test checks the work. Add yours to the gates.',
    branching === null &&
      `It works in this folder and makes no branch, as ${inGit ? 'the repository has no commit' : 'that is in no git repository'}.`,
    branching && 'obstacle' in branching && `It works in this folder, as ${branching.obstacle}.`,
  ];
  const inputs = JOBS[job].example(project).flatMap((input) => ['-i', input]);
  return {
    text: jobTemplate(job, project, agent),
    remarks: remarks.flatMap((remark) => remark || []),
    next: [
      { args: ['doctor', ...file], purpose: `check that ${agent} is ready` },
      { args: ['run', ...file, ...inputs], purpose: 'run it' },
    ],
  };
}
