// Python projects that use pytest.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { ProjectFolder } from './folder';
import type { Found, SetUp } from './kind';

const SETTINGS =
  /^(?:pyproject\.toml|setup\.cfg|setup\.py|tox\.ini|pytest\.(?:ini|toml)|(?:\w+-)?requirements.*\.txt)$/;
const INTERPRETERS = ['bin/python', 'Scripts/python.exe'];

const TESTS = {
  files: /(?:^|\/)(?:tests?\/.*|test_[^/]*|[^/]*_test|conftest)\.py$/,
  skip: /\bmark\.(?:skip|xfail)|\b(?:pytest|unittest)\.(?:skip|xfail)|\b(?:importorskip|skipTest|SkipTest|expectedFailure)\b|@skip/,
};

export function pythonProject(folder: ProjectFolder): Found | undefined {
  const settings = folder.files.flatMap((path) => (SETTINGS.test(path) ? folder.read(path) : [])).join('\n');
  const marks = ['pytest.ini', 'conftest.py', 'tests/conftest.py'];
  if (!settings.includes('pytest') && !marks.some((name) => folder.has(name))) return undefined;
  const { test, setUp } = environmentOf(folder, settings);
  return {
    commands: { test },
    runner: { run: `${test} --junitxml="$PAWL_REPORT"` },
    setUp,
    remade: /^(?:\.?venv|dist|build|_build|.*\.egg-info)$/,
    tests: TESTS,
  };
}

function environmentOf(folder: ProjectFolder, settings: string): { test: string; setUp: SetUp } {
  const locked = (lockfile: string, step: string): SetUp =>
    folder.files.includes(lockfile) ? { steps: [step] } : { obstacle: `git ignores ${lockfile}` };
  const extras = /^\[(?:project\.optional-dependencies|tool\.poetry\.extras)\]/m.test(settings);
  if (folder.has('uv.lock') && isInstalled('uv')) {
    const flags = uvFlags(folder.read('pyproject.toml'));
    return { test: `uv run ${flags}pytest`, setUp: locked('uv.lock', `uv sync ${flags}--frozen`) };
  }
  if (folder.has('poetry.lock') && isInstalled('poetry')) {
    const install = `POETRY_VIRTUALENVS_IN_PROJECT=true poetry install${extras ? ' --all-extras' : ''}`;
    return { test: 'poetry run pytest', setUp: locked('poetry.lock', install) };
  }
  for (const name of ['.venv', 'venv', 'env']) {
    const python = INTERPRETERS.find((path) => folder.has(`${name}/${path}`));
    if (!python || !folder.has(`${name}/pyvenv.cfg`)) continue;
    const obstacle = `no lockfile that can be installed here says how to make ${name} again`;
    return { test: `${name}/${python} -m pytest`, setUp: { obstacle } };
  }
  // An editable install would have a worktree test the workspace's code.
  const isInstalledCode = folder.has('src') && !/^\s*pythonpath\b/m.test(settings);
  return {
    test: 'python3 -m pytest',
    setUp: isInstalledCode ? { obstacle: 'the tests import an installed copy of src' } : { steps: [] },
  };
}

/** What makes uv install pytest, where that is in an extra or in a group that is not a default one. */
function uvFlags(pyproject: string): string {
  const holders = (table: string): string[] => {
    const body = pyproject.split(`[${table}]\n`)[1]?.split(/^\[/m)[0] ?? '';
    return body
      .split(/^(?=[\w-]+ *=)/m)
      .flatMap((entry) => (/["']pytest/.test(entry) ? (/^[\w-]+/.exec(entry) ?? []) : []));
  };
  const defaults = /^default-groups *= *(\[[^\]]*\]|"all")/m.exec(pyproject)?.[1] ?? '"dev"';
  const groups = holders('dependency-groups');
  if (groups.some((group) => defaults === '"all"' || defaults.includes(`"${group}"`))) return '';
  const [extra] = holders('project.optional-dependencies');
  return groups[0] ? `--group ${groups[0]} ` : extra ? `--extra ${extra} ` : '';
}

function isInstalled(program: string): boolean {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => ['', '.exe'].some((ending) => existsSync(join(folder, program + ending))));
}
