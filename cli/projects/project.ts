// What Pawl knows of a project: its commands, the strongest evidence for its tests, and how to set up a worktree.
// It reads files, and runs none of the project's commands.
import type { Branching, FreshWorktree, ProjectTests } from '../../compiler/import/spec';
import { ProjectFolder } from './folder';
import type { Commands, Found, Kind } from './kind';
import { modulesOf } from './modules';
import { nodeProject } from './node';
import { goProject, gradleProject, makeProject, mavenProject, rubyProject, rustProject } from './other-kinds';
import { pythonProject } from './python';

export interface Project {
  commands: Commands;
  tests: ProjectTests | null;
  inGit: boolean;
  branching: Branching;
  modules: string[];
  /** The files that a fresh worktree would have. */
  files: string[];
}

/** The first that gives a test command is used, or else the first that gives any. */
const KINDS: Kind[] = [
  nodeProject,
  rustProject,
  goProject,
  pythonProject,
  mavenProject,
  gradleProject,
  rubyProject,
  makeProject,
];

/** Ignored names that no test needs: caches, logs, reports, and the files of editors and agents. */
const UNNEEDED =
  /^(?:\.(?:DS_Store|idea|vscode|vs|claude|cursor|gemini|codex|aider.*|pawl|cache|tox|nox|hypothesis|coverage.*|\w+_cache)|__pycache__|coverage|htmlcov|te?mp|Thumbs\.db|.*\.(?:log|pyc|swp|bak|orig|iml|md|vsix)|.*~)$/;
const SETTINGS = /^(?:[\w.-]+\/)*\.(?:env(?:\.[\w.-]+)?|npmrc)$/;
const COMMENT = /^\s*(?:\/\/|#(?!\[)|\*).*/gm;
const STRING = /'(?:[^'\\\n]|\\.){0,500}'|"(?:[^"\\\n]|\\.){0,500}"|`[^`\n]{0,500}`/g;

export function describeProject(path: string): Project {
  const folder = new ProjectFolder(path);
  const kinds = KINDS.flatMap((kind) => kind(folder) ?? []);
  const found =
    kinds.find(({ commands }) => commands.test) ??
    kinds.find(({ commands }) => Object.keys(commands).length > 0);
  const tests = found ? testsOf(folder, found) : null;
  const clean = (): FreshWorktree =>
    tests?.clean ?? (found ? cleanOf(folder, found, undefined) : { setup: null, copy: [] });
  return {
    commands: found?.commands ?? {},
    tests,
    inGit: folder.top !== undefined,
    branching: folder.hasCommit() ? clean() : null,
    modules: modulesOf(folder),
    files: folder.files,
  };
}

function testsOf(folder: ProjectFolder, found: Found): ProjectTests | null {
  const { commands, tests, usesBuild } = found;
  if (!commands.test) return null;
  const files = folder.files.filter((path) => tests?.files.test(path));
  // A report with no test in it would fail.
  const runner = files.length > 0 ? found.runner : undefined;
  const skipsIn = runner && files.find((path) => tests?.skip.test(codeOf(folder.read(path))));
  // A baseline taken without the build would tolerate every test.
  const buildsFirst = usesBuild === 'yes' || (usesBuild && skipsIn);
  const prefix = buildsFirst ? `${commands.build} && ` : '';
  return {
    run: prefix + commands.test,
    runner: runner ? { ...runner, run: prefix + runner.run } : null,
    skipsIn: skipsIn ?? null,
    clean: cleanOf(folder, found, usesBuild && !buildsFirst ? commands.build : undefined),
  };
}

/** Without comment lines, and with each one-line string emptied. */
function codeOf(text: string): string {
  return text.replace(COMMENT, '').replace(STRING, "''");
}

function cleanOf(folder: ProjectFolder, { setUp, remade }: Found, build: string | undefined): FreshWorktree {
  const leftOut = folder.leftOut();
  if (!leftOut) return { obstacle: 'this folder is in no git repository' };
  if ('obstacle' in setUp) return setUp;
  const needed = leftOut.filter(
    (path) => !path.split('/').some((name) => UNNEEDED.test(name) || remade?.test(name)),
  );
  const unexplained = needed.find((path) => !SETTINGS.test(path));
  if (unexplained !== undefined)
    return { obstacle: `a worktree would lack ${unexplained}, which the tests may need` };
  return { setup: [...setUp.steps, ...(build ? [build] : [])].join(' && ') || null, copy: needed };
}
