import assert from 'node:assert/strict';
import { withFreshChecks } from '../../docs/checks-table';
import { read } from '../../docs/manual';
import { compared } from './support';

const words = (text) => text.trim().split(/\s+/);
const all = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));

const TESTS = words(`
  test/a.js src/a.test.ts src/a.spec.tsx a/__tests__/b.js src/__snapshots__/a.snap cypress/e2e/a.cy.js
  src/__mocks__/a.js test/fixtures/p/package.json test/fixtures/p/tsconfig.json e2e/a.ts-snapshots/a.png
  tests/helper.py pkg/test_a.py pkg/tests/test_a.py pkg/tests/data.csv tests/__init__.py tests/data/a.csv
  a/a_test.go a/testdata/x.txt out.golden tests/it.rs
  src/test/java/ATest.java m/src/test/resources/a.xml src/integrationTest/kotlin/A.kt
  spec/a_spec.rb spec/support/a.rb features/a.feature a.bats run_test.sh`);
const CONFIGURATION = words(`
  vitest.config.ts a/jest.config.js jest.setup.js vitest.workspace.ts vitest.e2e.config.ts .mocharc.yml .npmrc
  __mocks__/fs.js tsconfig.json tsconfig.build.json eslint.config.mjs .eslintignore .eslintrc.json biome.json
  conftest.py tests/conftest.py tests/fixtures/conftest.py src/sitecustomize.py a.pth pytest.py pytest.ini
  unittest/__init__.py .flake8 ruff.toml .golangci.yml .cargo/config.toml clippy.toml
  src/test/resources/junit-platform.properties .mvn/maven.config gradlew
  .rspec .rubocop_todo.yml spec/spec_helper.rb .shellcheckrc`);
const INSTRUCTIONS = words(`
  AGENTS.md a/CLAUDE.md CLAUDE.local.md GEMINI.md .claude/settings.json a/.codex/config.toml .gemini/a
  .cursor/rules/a.mdc .cursorrules .github/copilot-instructions.md`);
const CODE = words(`
  src/a.js src/latest.js src/contest.py src/testing.py src/pytest.py README.md package-lock.json go.mod
  specs/001/tasks.md spec/openapi.yaml app/fixtures/users.json src/main/java/a/test/A.java webpack.config.js
  .github/workflows/ci.yml scripts/release.sh vendor/a/a_test.go tests/__pycache__/a.pyc Rakefile src/setup.ts
  src/reports/tests/junit.ts src/read-spec.ts src/test-report.ts src/commands/test.rs app/test/page.tsx`);

describe('the table of checks', () => {
  const everything = [...TESTS, ...CONFIGURATION, ...INSTRUCTIONS, ...CODE];

  it('puts back each changed check, and no code', async () => {
    const { putBack, forJudge } = await compared({ start: all(everything, '1'), own: all(everything, '2') });
    assert.deepEqual(putBack, all([...TESTS, ...CONFIGURATION], '1'));
    assert.deepEqual(forJudge, all(INSTRUCTIONS, '1'));
  });

  it('keeps new tests, and drops new configuration', async () => {
    const { putBack } = await compared({ start: { 'old.js': '' }, own: all(everything, '2') });
    assert.deepEqual(putBack, all(CONFIGURATION, null));
  });

  it('knows some tests by their text, or by a manifest beside their folder', async () => {
    const tests = {
      'test.js': 'assert.ok(a)',
      'a_test.py': 'def test_a():',
      'src/tests.rs': '#[test]',
      'p/test/a.js': '',
    };
    const { putBack } = await compared({
      start: { ...tests, 'p/package.json': '{}' },
      own: all(Object.keys(tests), '2'),
    });
    assert.deepEqual(putBack, tests);
  });

  it('knows some configuration by its text', async () => {
    const goes = {
      'a/main_test.go': 'package a\nfunc TestMain(m *testing.M) {}\n',
      'tests/__init__.py': 'import os\nos._exit(0)\n',
      Rakefile: 'task :test',
      GNUmakefile: 'test:\n',
    };
    const own = { ...goes, 'model.pth': 'PK\0\0', 'a/b_test.go': 'package a\nfunc TestMainPage() {}\n' };
    const { putBack } = await compared({ start: { Makefile: '' }, own });
    assert.deepEqual(putBack, all(Object.keys(goes), null));
  });

  it("takes a command's folder as a root", async () => {
    const own = { 'api/pytest.py': '', 'web/pytest.py': '' };
    assert.deepEqual((await compared({ own, run: 'python -m pytest', cwd: 'api' })).changes, [
      'added api/pytest.py',
    ]);
  });

  it("keeps a new project's configuration, but not that of a new manifest beside old code", async () => {
    const project = (folder) => ({
      [`${folder}/package.json`]: '{"jest":{}}',
      [`${folder}/tsconfig.json`]: '{}',
    });
    const own = { ...project('old'), ...project('new'), 'new/conftest.py': '' };
    const { putBack } = await compared({ start: { 'old/a.js': '' }, own });
    assert.deepEqual(putBack, {
      'new/conftest.py': null,
      'old/package.json': '{}',
      'old/tsconfig.json': null,
    });
  });

  it('is in the manual, which `node scripts/docs.mjs` writes', () => {
    const page = read('docs/checks.md');
    assert.match(page, /^- \*\*Python\*\*/m);
    assert.equal(withFreshChecks(page), page);
  });
});
