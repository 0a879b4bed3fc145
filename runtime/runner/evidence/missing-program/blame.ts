// Whether a missing program is for a person to install, or for the work to write or put back.
// In doubt it is the work's, which costs attempts but stops no run that could have passed.
import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, parse, relative, resolve } from 'node:path';
import type { ActOf, Job } from '../../../core/actions';
import type { Tree } from '../../../core/event-fields';
import type { Checkpoints } from '../../../git/checkpoints/checkpoints';
import { mentionsChanged } from '../../../git/checkpoints/diff';
import { storeOfRun } from '../../../store/layout';
import { readBytes } from '../../../system/read-bytes';
import type { Commands } from '../../commands';
import type { Checked } from '../../runner';
import { MODULE } from './find';

/** Programs that no project writes for itself. */
const TOOLS = new Set(
  `node npm npx pnpm yarn bun deno jest vitest mocha playwright tsc eslint biome prettier python python3 pip uv poetry
  pytest tox nox coverage mypy pyright ruff black flake8 pylint go gotestsum cargo java mvn gradle ruby bundle rspec
  rubocop make bats shellcheck`.split(/\s+/),
);
/** Where package managers put programs inside a project. */
const INSTALLED = /(?:^|[/\\])(?:node_modules|\.?venv|\.tox|vendor[/\\]bin)[/\\]/;
const SYSTEM_FOLDER = /[/\\](?:s?bin|Scripts)[/\\][^/\\]+$/;
/** Files that say which programs are called or installed. Source that imports one, and prose, do not. */
const CALLER =
  /(?:^|\/)(?:[^./]+|package\.json|requirements[^/]*\.txt|setup\.py|[^/]+\.(?:sh|bash|bats|mk|toml|cfg|ini|ya?ml))$/;
/** A script that gets commands of its own: as functions, from a folder, or by installing the project. */
const PROVIDES = /(?:^|[\s;&("])(?:source|\.) +\S|PATH=|\b(?:install|link)\b/m;

const SCRIPT_BYTES = 1 << 16;

/** Makes errors of the failures of a check whose program the work cannot be expected to provide. */
export async function blameMissing(
  commands: Commands,
  files: Checkpoints | null,
  { job, since }: ActOf<'check'>,
  tree: Tree,
  checked: Checked,
): Promise<Checked> {
  if (checked.missing === undefined) return checked;
  const { directory, secrets, shared } = commands;
  const folder = resolve(directory, secrets.unseal(job.cwd));
  const program = interpreterOf(resolve(folder, checked.missing)) ?? checked.missing;
  const output = checked.findings[0]?.[1].output ?? '';
  if (!needsInstalling(program, directory, folder, () => providesCommands(job, folder, output)))
    return checked;

  const name = basename(program.replace(MODULE, ''));
  if (files && since && tree && since !== tree) {
    const written = (await files.changes(since, tree)).some(({ path }) => basename(path) === name);
    const callers = await mentionsChanged(storeOfRun(shared.runDir), { from: since, to: tree }, name);
    if (written || callers.some(({ path, mode }) => CALLER.test(path) || mode === '100755')) return checked;
  }
  const what = program.startsWith(MODULE) ? `the Python module "${name}"` : JSON.stringify(program);
  const message = `It needs ${what}, which is not installed. Install it or correct its name. A resume then checks again.`;
  return {
    ...checked,
    didNotRun: true,
    findings: checked.findings.map(([id]) => [id, { verdict: 'error', message, output }]),
  };
}

function needsInstalling(
  program: string,
  directory: string,
  folder: string,
  provides: () => boolean,
): boolean {
  if (program.startsWith(MODULE)) return TOOLS.has(program.slice(MODULE.length));
  if (basename(program) === program) return TOOLS.has(program) || (!isScript(program) && !provides());
  const path = resolve(folder, program);
  const inside = relative(directory, path);
  return inside.startsWith('..') || isAbsolute(inside)
    ? SYSTEM_FOLDER.test(path) || INSTALLED.test(inside)
    : INSTALLED.test(inside);
}

/** As in `bash check.sh`. */
function isScript(name: string): boolean {
  return /^\.[a-z]+$/.test(parse(name).ext);
}

/** Whether the command, or a script that the output names, may be calling something of the project's own. */
function providesCommands({ command, env }: Job, folder: string, output: string): boolean {
  const scripts = [...output.matchAll(/^(\S+): (?:line )?\d+: /gm)].map(([, path = '']) =>
    startOf(resolve(folder, path)),
  );
  const own = 'script' in command ? command.script : command.argv.join(' ');
  return 'PATH' in env || [own, ...scripts].some((text) => PROVIDES.test(text));
}

/** A shell names a script that is there as missing when the program on its first line is. */
function interpreterOf(script: string): string | undefined {
  const program = /^#![ \t]*(\/[^\s]+)(?=[ \t\n])/.exec(startOf(script))?.[1];
  return program && !existsSync(program) ? program : undefined;
}

function startOf(file: string): string {
  try {
    return statSync(file).isFile() ? readBytes(file, SCRIPT_BYTES).toString() : '';
  } catch {
    return '';
  }
}
