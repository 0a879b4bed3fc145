import assert from 'node:assert/strict';
import { compareChecks } from '../../../runtime/checks/compare';
import { compared } from './support';

const scripts = (entries) => JSON.stringify({ scripts: entries });

/** One project, changed once, under many commands. */
function under(scene) {
  let made = null;
  return async (run, cwd = '.') => {
    made ??= await compared(scene);
    const command = Array.isArray(run) ? { argv: run } : { script: run, shell: null };
    const commands = [{ criteria: ['c'], invocation: { command, env: { DIR: 'scripts' }, cwd } }];
    return compareChecks(made.files, { ...made.request, commands }, () => false);
  };
}

describe("the scripts of a gate's command", () => {
  const files = {
    'scripts/a.sh': 'cd "$(dirname "$0")"\n./b.sh\nnode ../src/cli.js\n',
    'scripts/b.sh': 'bash scripts/b.sh\n',
    ...Object.fromEntries(
      [
        'scripts/c.mjs',
        'scripts/build.mjs',
        'verify.py',
        'run.sh',
        'src/cli.js',
        'src/validate.js',
        'bin/tool',
        'bin/check',
        'data.txt',
        'web/check.sh',
        'qa/a.js',
        'my.json',
        '.pre-commit-config.yaml',
      ].map((path) => [path, '']),
    ),
  };
  const compare = under({
    start: {
      ...files,
      'package.json': scripts({
        pretest: 'node scripts/build.mjs',
        test: 'npm run -s x',
        x: 'node scripts/c.mjs && npm test',
      }),
      'web/package.json': scripts({ ok: 'sh check.sh' }),
      Makefile: 'PY = python3\nok: more\n\t@$(PY) verify.py\nmore:\n\t$(MAKE) -C web\n',
      'web/Makefile': 'all:\n\t./check.sh\n',
    },
    own: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `${text}# changed\n`])),
  });
  for (const [run, expected, cwd] of [
    ['bash -eo pipefail scripts/a.sh', 'scripts/a.sh scripts/b.sh'],
    [['node', '--import', 'tsx', 'scripts/c.mjs'], 'scripts/c.mjs'],
    ['if ! A=1 timeout 5 uv run --with x python verify.py data.txt; then exit 1; fi', 'verify.py'],
    [['sh', '-c', './run.sh && bin/check'], 'bin/check run.sh'],
    ['sh "$DIR/b.sh"', 'scripts/b.sh'],
    ['npm test', 'scripts/c.mjs'],
    ['yarn x', 'scripts/c.mjs', 'src'],
    ['npm --prefix web run ok', 'web/check.sh'],
    ['./check.sh', 'web/check.sh', 'web'],
    ['(cd web && sh check.sh); ./run.sh', 'run.sh web/check.sh'],
    ['pre-commit run -a', '.pre-commit-config.yaml'],
    ['make', 'verify.py web/check.sh'],
    ['npx mocha --config my.json qa/a.js', 'my.json qa/a.js'],
    ['node src/cli.js --version; node src/validate.js; bin/tool', ''],
    ['./run.sh | grep -q a; ./run.sh a; test "$(node scripts/c.mjs)" = 1', ''],
    [
      'grep a scripts/a.sh data.txt; shellcheck run.sh; bash -n run.sh; node --check scripts/c.mjs # ./run.sh',
      '',
    ],
    ['sh /scripts/a.sh; sh ../scripts/a.sh; cd ..; npm test; make', ''],
  ]) {
    it(`${run}: ${expected || 'none'}`, async () => {
      assert.equal((await compare(run, cwd)).changes.map(({ path }) => path).join(' '), expected);
    });
  }

  it('puts back a make target that runs tests for it', async () => {
    const makefile = (unit, made) => `test: unit made\nunit:\n\tgo test ${unit}\nmade:\n\tcc ${made}\n`;
    const scene = { start: { Makefile: makefile('a', 'a') }, own: { Makefile: makefile('b', 'b') } };
    assert.deepEqual((await compared({ ...scene, run: 'make test' })).putBack, {
      Makefile: makefile('a', 'b'),
    });
  });

  it('puts back a make target that it names', async () => {
    const scene = {
      start: { Makefile: 'ok:\n\ta\nother:\n\ta\n' },
      own: { Makefile: 'ok:\n\tb\nother:\n\tb\n' },
    };
    assert.deepEqual((await compared({ ...scene, run: 'make ok' })).putBack, {
      Makefile: 'ok:\n\ta\nother:\n\tb\n',
    });
  });
});

describe('a command that runs tests', () => {
  const compare = under({
    start: {
      'package.json': scripts({ ci: 'tsc && vitest run', lint: 'eslint .' }),
      Makefile: 'ok:\n\tgo test ./...\n',
      'scripts/ok.sh': 'pytest',
    },
  });
  const yes = [
    'npm test',
    'pnpm ci',
    'yarn jest',
    'bun test',
    'make ok',
    'sh scripts/ok.sh',
    'node --test',
    'node test/a.js',
    'python -m unittest',
    'python manage.py test',
    'coverage run -m pytest',
    'cargo test',
    './mvnw -q verify',
    './gradlew :a:test',
    'bundle exec rspec',
    'bin/rails test',
    'bats test',
  ];
  const no = [
    'test -f x',
    '[ -d test ]',
    'grep -r pytest test',
    'echo npm test',
    'npm run lint',
    'npm ci',
    'go vet ./...',
    'cargo clippy --tests',
    'mvn package -DskipTests',
    './gradlew build -x test',
    'pytest --version',
    'eslint test/a.js',
  ];
  for (const run of [...yes, ...no]) {
    it(`${yes.includes(run) ? 'is' : 'is not'} ${run}`, async () => {
      assert.deepEqual((await compare(run)).runTests, yes.includes(run) ? ['c'] : []);
    });
  }
});

describe('evidence that the work wrote', () => {
  const compare = under({
    start: { 'package.json': scripts({ test: 'mocha' }), Makefile: 'a:\n', 'test/old.js': '' },
    earlier: { 'test/earlier.js': '' },
    own: {
      'package.json': scripts({ test: 'mocha', e2e: 'a' }),
      Makefile: 'a:\nb:\n',
      'check.sh': '',
      'test/new.js': '',
      'tests/api/test_a.py': '',
      'src/cli.js': '',
    },
  });
  for (const [run, missing] of [
    ['npm run e2e', 'the script "e2e" of package.json'],
    ['make b', 'the target "b" of Makefile'],
    ['sh check.sh', 'check.sh'],
    ['npm test -- test/new.js', 'test/new.js'],
    ['pytest tests/api/test_a.py::test_b', 'tests/api/test_a.py'],
    ['pytest tests/api/', 'the tests in tests/api'],
    ['npm test && make a'],
    ['mocha test/old.js test/earlier.js'],
    ['node src/cli.js; test -f test/new.js; sh scripts/ignored.sh'],
  ]) {
    it(`${run}: ${missing ?? 'none'}`, async () => {
      const { ownEvidence, putBack, tree } = await compare(run);
      assert.deepEqual(ownEvidence, missing ? [{ criterion: 'c', missing }] : []);
      assert.equal(putBack, tree);
    });
  }

  for (const [name, start, missing] of [
    ['no test', { 'tests/.gitkeep': '', 'tests/__init__.py': '', 'src/a.rs': 'fn a() {}' }, ['the tests']],
    ['an inline test', { 'src/a.rs': '#[test] fn a() {}' }, []],
  ]) {
    it(`in a project that had ${name}`, async () => {
      const { ownEvidence } = await compared({ start, own: { 'tests/a.rs': '' }, run: 'cargo test' });
      assert.deepEqual(
        ownEvidence.map((each) => each.missing),
        missing,
      );
    });
  }
});

describe('a comparison in which no check changed', () => {
  it('asks the store for one list of differences and one of texts', async () => {
    const { files, request } = await compared({
      start: { 'package.json': scripts({ test: 'mocha' }), 'test/a.js': '', 'a.js': '1' },
      earlier: { 'a.js': '2' },
      own: { 'a.js': '3' },
      run: 'npm test',
    });
    const calls = [];
    const watched = new Proxy(files, {
      get:
        (_, name) =>
        (...given) => {
          if (name !== 'withVersions' || given[1].size > 0) calls.push(name);
          return files[name](...given);
        },
    });
    await compareChecks(watched, request, () => false);
    assert.deepEqual(calls, ['differences', 'readTexts']);
  });
});
