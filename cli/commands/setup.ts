import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { quote, quoteAll } from '../../compiler/reporting/wording';
import { findRepository } from '../../runtime/git/repository/repository';
import { realPath } from '../../runtime/store/find-store';
import { CHAT_AGENTS } from '../chat/agents';
import { addHook, addServer, addSkill } from '../chat/setup/additions';
import { ProjectFiles } from '../chat/setup/project-files';
import type { Context } from '../context';
import { refusal } from '../failure';
import { defaultPipelines, findPipelines } from '../pipelines/load';
import { indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { mark } from '../views/marks';
import { isOnPath } from '../views/next-commands';

/** It finds the project's copy from any folder, or else a global one, and never asks a registry. */
const PROJECT_PAWL = ['npx', '--no-install', '--offline', 'pawl'];

export function setup(context: Context, [name = '']: string[]): void {
  const agent = Object.hasOwn(CHAT_AGENTS, name) ? CHAT_AGENTS[name] : undefined;
  if (!agent)
    throw refusal(
      'usage',
      `Pawl cannot set up ${quote(name)}. Name ${quoteAll(Object.keys(CHAT_AGENTS), 'or')}.`,
    );
  const here = realPath('.');
  if (here === realPath(homedir()))
    throw refusal(
      'bad-folder',
      "The agent's files in your home folder are for every project. Run this in one.",
    );
  const repository = findRepository(here);
  const top = repository?.top ?? here;
  const folders = foldersUpTo(top, here);
  const isLocal = folders.some((folder) => existsSync(join(folder, 'node_modules', '.bin', 'pawl')));
  const program = isLocal ? PROJECT_PAWL : ['pawl'];

  const files = new ProjectFiles(top);
  const remarks = new Set([
    ...addHook(agent, files.open(agent.hookFile), program),
    ...addServer(agent, files.open(agent.serverFile), program),
    ...addSkill(files.open(agent.skillFile), program),
  ]);
  files.save();
  if (here !== top)
    remarks.add(`This is not the top of the repository, where ${agent.title} may look instead.`);
  const steps = [
    ...(isLocal || isOnPath('pawl')
      ? []
      : ['Put "pawl" on your PATH, since these files start it by that name.']),
    ...pipelineSteps(folders),
    repository
      ? 'Commit these files and the pipeline. The hook takes the committed tests for the accepted ones.'
      : 'Put the project in git, and commit it. Until then the hook cannot see a weakened test.',
    ...agent.steps,
  ];

  context.human.print(
    paragraphs(
      files.all.map(({ name, changed, original }) => [
        mark('passed'),
        changed ? ` ${original === '' ? 'Wrote' : 'Added to'} ${name}.` : ` Left ${name} as it is.`,
      ]),
      [...remarks].map((remark): Line => [toned('yellow', '!'), ' ', WRAP, remark]),
      [['What is left to you:'], ...indent(steps.map((step) => ['- ', WRAP, step]))],
    ),
  );
  if (context.json)
    context.out.json({
      files: files.all.map(({ name, changed }) => ({ file: name, changed })),
      notes: [...remarks, ...steps],
    });
}

function foldersUpTo(top: string, folder: string): string[] {
  return folder === top || folder === dirname(folder)
    ? [folder]
    : [folder, ...foldersUpTo(top, dirname(folder))];
}

function pipelineSteps(folders: string[]): string[] {
  const found = folders
    .map((folder) => defaultPipelines(findPipelines(folder, { deep: false })))
    .find((files) => files.length > 0);
  if (!found) return ['Write a pipeline, as with "pawl init". Until then the hook has no gate to check.'];
  return found.length > 1
    ? ['There are several pipelines. Name one in the hook, as in "pawl check --hook --all FILE".']
    : [];
}
