// Reads a spec's folder, and finds the project that it belongs to.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Branching, Spec } from '../../compiler/import/spec';
import { loadSpec } from '../../compiler/specs/file';
import { messageOf } from '../../runtime/errors';
import { findRepository } from '../../runtime/git/repository/repository';
import { isInside } from '../../runtime/store/run-location';
import type { Context } from '../context';
import { refusal } from '../failure';
import { describeProject, type Project } from '../projects/project';
import { isFolder, readSource } from './load';

const TASKS = 'tasks.md';
const REQUIREMENTS = ['requirements.md', 'bugfix.md', 'spec.md'];
const READING = ['design.md', 'plan.md', 'data-model.md', 'research.md', 'contracts'];
const MOST_OFFERED = 5;

/** `output` is the pipeline's file, which the spec's paths will be written for. */
export function readSpec(context: Context, folder: string, output: string): Spec {
  const names = namesIn(context, folder);
  const present = (wanted: string[]): string[] =>
    wanted.flatMap((name) => names.find((each) => each.toLowerCase() === name) ?? []);
  const [tasks] = present([TASKS]);
  if (tasks === undefined) throw noTasksFile(context, folder, names);
  const [requirements] = present(REQUIREMENTS);
  const workspace = workspaceOf(resolve(folder));
  const text = (name: string): string => readText(context, join(folder, name));
  const project = describeProject(workspace);
  const specFiles = [tasks, requirements ?? []].flat().map((name) => from(workspace, join(folder, name)));
  return {
    name: basename(resolve(folder)),
    folder: from(workspace, folder),
    root: from(dirname(output), workspace),
    tasks: { name: tasks, text: text(tasks) },
    requirements: requirements
      ? {
          name: requirements,
          text: text(requirements),
          path: from(dirname(output), join(folder, requirements)),
        }
      : null,
    reading: present(READING),
    tests: project.tests,
    protectable: isInside(workspace, resolve(folder)) && findRepository(workspace) !== undefined,
    branching: branchingFor(project, specFiles),
  };
}

/** The agent must find the spec where it works. */
function branchingFor({ branching, files }: Project, specFiles: string[]): Branching {
  const missing = specFiles.find((path) => !files.includes(path));
  return branching && missing ? { obstacle: `a worktree would lack ${missing}` } : branching;
}

function from(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/') || '.';
}

/** The spec's workspace: where Kiro or Spec Kit was set up, else the current repository, else this folder. */
function workspaceOf(spec: string): string {
  for (let folder = spec; dirname(folder) !== folder; folder = dirname(folder)) {
    if (basename(folder) === '.kiro') return dirname(folder);
    if (existsSync(join(folder, '.specify'))) return folder;
    if (existsSync(join(folder, '.git'))) break;
  }
  const top = findRepository('.')?.top;
  return top !== undefined && isInside(top, spec) ? top : resolve();
}

function namesIn(context: Context, folder: string): string[] {
  if (!existsSync(folder))
    throw refusal('no-spec', `There is no folder ${context.path(folder)}. Name the one that holds ${TASKS}.`);
  if (!isFolder(folder)) {
    throw refusal('no-spec', `${context.path(folder)} is a file. Name the spec's folder.`, [
      { args: ['import', dirname(folder)], purpose: 'import its folder' },
    ]);
  }
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw refusal('unreadable-file', `Cannot read ${context.path(folder)}: ${messageOf(error)}`);
  }
}

function noTasksFile(context: Context, folder: string, names: string[]): Error {
  const specs = names.filter((name) => existsSync(join(folder, name, TASKS)));
  const fix =
    specs.length > 0
      ? 'Name one of the specs inside it.'
      : "Name a spec's folder, such as .kiro/specs/NAME or specs/NAME, once its tasks are written.";
  return refusal(
    'no-spec',
    `There is no ${TASKS} in ${context.path(folder)}. ${fix}`,
    specs
      .slice(0, MOST_OFFERED)
      .map((name) => ({ args: ['import', join(folder, name)], purpose: `import ${name}` })),
  );
}

function readText(context: Context, file: string): string {
  if (isFolder(file))
    throw refusal('unreadable-file', `${context.path(file)} is a folder, and must be a file.`);
  const { report } = loadSpec(file, readSource);
  const [fault] = report.diagnostics();
  if (fault) throw refusal(fault.code, `${context.path(file)}:${fault.line}: ${fault.message}`);
  return report.source.text;
}
