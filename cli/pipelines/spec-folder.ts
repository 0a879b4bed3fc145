// Reads a spec's folder or file, and finds the project that it belongs to.
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import type { Branching, Spec } from '../../compiler/import/spec';
import { readCriteria } from '../../compiler/specs/criteria';
import { loadSpec } from '../../compiler/specs/file';
import { formatOf } from '../../compiler/specs/formats';
import type { SpecFile } from '../../compiler/specs/reading';
import { messageOf } from '../../runtime/errors';
import { findRepository } from '../../runtime/git/repository/repository';
import { isInside } from '../../runtime/store/run-location';
import type { Context } from '../context';
import { refusal } from '../failure';
import { describeProject, type Project } from '../projects/project';
import { isFolder, readSource } from './load';

const TASKS = 'tasks.md';
const PRD = 'prd.json';
const REQUIREMENTS = ['requirements.md', 'bugfix.md', 'spec.md'];
/** Where an OpenSpec change has its criteria. */
const CAPABILITIES = 'specs';
const READING = ['proposal.md', 'design.md', 'plan.md', 'data-model.md', 'research.md', 'contracts'];
const MOST_OFFERED = 5;

/** A spec's files. Paths are as the user would type them, but `reading` is from the spec's folder. */
interface SpecPaths {
  tasks: string;
  criteria: string[];
  /** The file or folder that holds the criteria. */
  requirements: string | null;
  reading: string[];
}

/** A tasks.md stands for its folder. */
function specPath(given: string): string {
  return basename(given).toLowerCase() === TASKS && !isFolder(given) && existsSync(given)
    ? dirname(given)
    : given;
}

export function specName(given: string): string {
  const path = resolve(specPath(given));
  return isFolder(path) ? basename(path) : basename(path, extname(path));
}

/** `output` is the pipeline's file, which the spec's paths will be written for. */
export function readSpec(context: Context, given: string, output: string): Spec {
  const path = specPath(given);
  if (!existsSync(path))
    throw refusal(
      'no-spec',
      `There is no folder or file ${context.path(path)}. Name a checklist, or the folder that holds ${TASKS}.`,
    );
  const paths = isFolder(path) ? pathsInFolder(context, path) : pathsOfFile(context, path);
  const folder = resolve(dirname(paths.tasks));
  const workspace = workspaceOf(folder);
  const file = (each: string): SpecFile => ({ name: from(workspace, each), text: readText(context, each) });
  const [tasks, criteria] = [file(paths.tasks), paths.criteria.map(file)];
  const project = describeProject(workspace);
  const inGit = findRepository(workspace) !== undefined;
  const protectable = inGit && isInside(workspace, folder);
  return {
    name: specName(given),
    folder: from(workspace, folder),
    root: from(dirname(output), workspace),
    tasks,
    criteria,
    requirements: paths.requirements && from(dirname(output), paths.requirements),
    reading: paths.reading,
    tests: project.tests,
    inGit,
    protectable,
    tickable: protectable && project.files.includes(tasks.name),
    branching: branchingFor(
      project,
      [tasks, ...criteria].map(({ name }) => name),
    ),
  };
}

function pathsInFolder(context: Context, folder: string): SpecPaths {
  const names = namesIn(context, folder);
  const present = (wanted: string[]): string[] =>
    wanted.flatMap((name) => names.find((each) => each.toLowerCase() === name) ?? []);
  const [[tasksName], [prd], [own]] = [present([TASKS]), present([PRD]), present(REQUIREMENTS)];
  if (tasksName === undefined && prd !== undefined) return pathsOfFile(context, join(folder, prd));
  if (tasksName === undefined) throw noTasksFile(context, folder, names);
  const tasks = join(folder, tasksName);
  const capabilities = own === undefined ? capabilityFiles(context, join(folder, CAPABILITIES)) : [];
  const holder = own ?? (capabilities.length > 0 ? CAPABILITIES : undefined);
  if (holder === undefined) return { ...pathsOfFile(context, tasks), reading: present(READING) };
  const requirements = join(folder, holder);
  const criteria = own === undefined ? capabilities : [requirements];
  return { tasks, criteria, requirements, reading: [holder, ...present(READING)] };
}

function capabilityFiles(context: Context, folder: string): string[] {
  if (!isFolder(folder)) return [];
  return namesIn(context, folder).flatMap((name) => {
    const path = join(folder, name);
    if (lstatSync(path).isDirectory()) return capabilityFiles(context, path);
    return name.toLowerCase() === 'spec.md' ? path : [];
  });
}

/** A file of tasks may hold their criteria too. Those of a plain checklist are only its tasks again. */
function pathsOfFile(context: Context, tasks: string): SpecPaths {
  const file = { name: tasks, text: readText(context, tasks) };
  const { criteria, problems } = readCriteria([file]);
  if (problems[0])
    throw refusal('no-spec', `${context.path(tasks)} cannot be imported. ${problems[0].message}`);
  const own = formatOf(file).name !== 'checklist' && criteria.length > 0;
  return { tasks, criteria: own ? [tasks] : [], requirements: own ? tasks : null, reading: [] };
}

/** The agent must find the spec where it works. */
function branchingFor({ branching, files }: Project, specFiles: string[]): Branching {
  const missing = specFiles.find((path) => !files.includes(path));
  return branching && missing ? { obstacle: `a worktree would lack ${missing}` } : branching;
}

function from(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/') || '.';
}

/** The spec's workspace: where Kiro, OpenSpec or Spec Kit was set up, else the current repository, else this folder. */
function workspaceOf(spec: string): string {
  for (let folder = spec; dirname(folder) !== folder; folder = dirname(folder)) {
    if (basename(folder) === '.kiro' || isOpenSpecRoot(folder, spec)) return dirname(folder);
    if (existsSync(join(folder, '.specify'))) return folder;
    if (existsSync(join(folder, '.git'))) break;
  }
  const top = findRepository('.')?.top;
  return top !== undefined && isInside(top, spec) ? top : resolve();
}

function isOpenSpecRoot(folder: string, spec: string): boolean {
  return basename(folder) === 'openspec' && isInside(join(folder, 'changes'), spec);
}

function namesIn(context: Context, folder: string): string[] {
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
      : "Name a spec's folder, such as .kiro/specs/NAME or openspec/changes/NAME, or a file of tasks.";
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
