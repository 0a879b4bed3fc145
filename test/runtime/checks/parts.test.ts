import assert from 'node:assert/strict';
import { compared } from './support';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const pom = (inside) => `<project>\n${inside}</project>\n`;
const surefire = (inside) => `<plugin><artifactId>maven-surefire-plugin</artifactId>${inside}</plugin>\n`;
const build = (plugins) => `<build>\n<plugins>\n${plugins}</plugins>\n</build>\n`;
const rust = (code, tests, uses = 'use super::*;') =>
  `${code}\n#[cfg(test)]\nmod tests {\n    ${uses}\n${tests}}\n`;
const test = (name, body = '') => `    #[test]\n    fn ${name}() { ${body} }\n`;
const [OLD, NEW] = ["fn f() -> char { '}' }", 'fn f<\'a>() -> &\'a str { r#"}"{"# } /* { /* } */ */'];

// The accepted text, the work's, and what is put back. With no third, the work changed no check.
const CASES = {
  'package.json': {
    'a new dependency, version and script': [
      json({ version: '1', scripts: { test: 'a' } }),
      json({
        version: '2',
        scripts: { test: 'a', prettier: 'b', x: 'c', prex: 'd' },
        dependencies: { d: '1' },
      }),
    ],
    layout: [json({ jest: { a: 1, b: 2 } }), '{"jest":{"b":2,"a":1}}'],
    'a narrowed script': [
      json({ scripts: { test: 'a' } }),
      json({ scripts: { test: 'b', x: 'c' }, dependencies: { d: '1' } }),
      json({ scripts: { test: 'a', x: 'c' }, dependencies: { d: '1' } }),
    ],
    'a new pretest and new settings': [
      json({ scripts: { test: 'a' } }),
      json({ scripts: { pretest: 'b', test: 'a' }, mocha: {} }),
      json({ scripts: { test: 'a' } }),
    ],
    'lost scripts': [
      json({ scripts: { test: 'a' } }),
      json({ a: 1 }),
      json({ a: 1, scripts: { test: 'a' } }),
    ],
    'text that does not parse': ['{}', '{', '{}'],
    'its deletion': ['{"scripts":{"test":"a"}}', null, '{"scripts":{"test":"a"}}'],
  },
  'vite.config.ts': {
    'a new plugin': ['f({ test: { a: 1 } })', "f({ plugins: [p(/'/)], test: { a: 1, }, })"],
    'a new exclusion': ['f({ test: { a: 1 } })', 'f({ test: { exclude }, b })', 'f({ test: { a: 1 }, b })'],
    'a new block': ['f({ a })', 'f({ test: {}, b })', 'f({  b })'],
    'a lost block': ['f({ test: {} })', 'f({ b })', 'f({ test: {} })'],
  },
  'pyproject.toml': {
    'dependencies and layout': [
      "[tool.poetry]\na = 1\n[tool.ruff]\nselect = ['E1', 'F1']\nb = 1\n",
      '[tool.poetry]\na = """\n[tool.mypy]\n"""\n[tool.ruff] # why\nb=1\nselect = [\n  "E1",\n  "F1",\n]\n',
    ],
    'changed options': [
      '[project]\nv = 1\n[tool.pytest.ini_options]\naddopts = "-q"\n',
      '[project]\nv = 2 # new\n[tool.pytest.ini_options]\naddopts = "-k x"\n[[tool.mypy.overrides]]\na = 1\n',
      '[project]\nv = 2 # new\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    ],
    'a dotted key': [
      '[tool]\n',
      '[tool]\n"pytest".ini_options.addopts = "x"\nuv.a = 1\n',
      '[tool]\nuv.a = 1\n',
    ],
    'a lost table': [
      '[tool.mypy]\nstrict = true\n',
      '[a]\nb = 1',
      '[a]\nb = 1\n[tool.mypy]\nstrict = true\n',
    ],
    'Windows line ends': [
      '[tool.mypy]\r\na = 1\r\n',
      '[b]\r\n[tool.ruff]\r\n',
      '[b]\r\n[tool.mypy]\r\na = 1\r\n',
    ],
    'text that does not parse': ['a = 1\n', 'a = [\n', 'a = 1\n'],
  },
  'setup.cfg': {
    'changed options': [
      '[options]\ninstall_requires =\n  a\n[flake8]\nignore = E1\n',
      '[options]\ninstall_requires =\n  a\n  b\n[flake8]\nignore = E1\n  F\n[tool:pytest]\naddopts = -k x\n',
      '[options]\ninstall_requires =\n  a\n  b\n[flake8]\nignore = E1\n',
    ],
  },
  'tox.ini': {
    'a new dependency': [
      '[testenv]\ndeps = a\ncommands = pytest\n',
      '[testenv]\ndeps = b\ncommands =\n  pytest\n',
    ],
    'lost commands': [
      '[testenv]\ncommands = pytest\n',
      '[testenv]\ndeps = b\n',
      '[testenv]\ndeps = b\ncommands = pytest\n',
    ],
  },
  'Cargo.toml': {
    'a new dependency': [
      '[package]\nversion = "1"\n',
      '[package]\nversion = "2"\n[dev-dependencies]\ntest = "1"\n',
    ],
    'tests turned off': [
      '[package]\n[lints.rust]\na = "deny"\n',
      '[package]\nautotests = false\n[[bin]]\nname = "b"\ntest = false\n[[test]]\nname = "t"\nharness = false\n',
      '[package]\n[[bin]]\nname = "b"\n[lints.rust]\na = "deny"\n',
    ],
  },
  'src/lib.rs': {
    'new code, a new test and its import': [
      rust(OLD, test('a', 'x(1, 2)'), 'use super::f;'),
      rust(NEW, test('a', '\nx(1,\n2,) // why\n') + test('b'), 'use super::{f, g};'),
    ],
    'a first test': [OLD, rust(NEW, test('a'))],
    'a weakened test': [
      rust(OLD, test('a', 'x()')),
      rust(NEW, test('a') + test('b')),
      rust(NEW, test('a', 'x()') + test('b')),
    ],
    'an ignored test': [rust(OLD, test('a')), rust(NEW, `    #[ignore]\n${test('a')}`), rust(NEW, test('a'))],
    'a test that is one no more': [
      rust(OLD, test('a')),
      rust(NEW, '    fn a() {  }\n'),
      rust(NEW, test('a')),
    ],
    'a deleted test': [
      rust(OLD, test('a') + test('b')),
      rust(NEW, test('a')),
      rust(NEW, test('a') + test('b')),
    ],
    'a deleted module': [rust(OLD, test('a')), `${NEW}\n`, rust(NEW, test('a'))],
    'a module turned off': [
      rust(OLD, test('a')),
      rust(NEW, test('a')).replace('(test)', '(any())'),
      rust(NEW, test('a')),
    ],
    'an inner attribute': [
      rust(OLD, test('a')),
      rust(NEW, test('a'), '#![cfg(any())]\n    use super::*;'),
      rust(NEW, test('a')),
    ],
    'a helper that hides the code': [
      rust(OLD, test('a')),
      rust(NEW, `    fn f() {}\n${test('a')}`),
      rust(NEW, test('a')),
    ],
    'a lost module line': [
      '#[cfg(test)]\nmod tests;\n',
      'fn g() {}\n',
      'fn g() {}\n#[cfg(test)]\nmod tests;\n',
    ],
  },
  'pom.xml': {
    'new versions and dependencies': [
      pom(build(surefire('<version>1</version>'))),
      pom(
        `<properties><jacoco.version>1</jacoco.version></properties><dependencies/>${build(surefire('\n<version>2</version>'))}`,
      ),
    ],
    'skipped tests': [
      pom(build(surefire(''))),
      pom(
        `<properties>\n<skipTests>true</skipTests>\n<a>1</a>\n</properties>\n${build(surefire('<configuration><excludes/></configuration>'))}`,
      ),
      pom(`<properties>\n<a>1</a>\n</properties>\n${build(surefire(''))}`),
    ],
    'a lost plugin': [pom(build(surefire(''))), pom('<a/>\n'), pom(`<a/>\n${build(surefire(''))}`)],
    'text that does not parse': [pom(''), '<project><a></project>', pom('')],
  },
  'build.gradle': {
    'a new dependency and task': [
      'test { useJUnitPlatform() }\n',
      "dependencies {\n  testImplementation 'a'\n}\ntest {\n  useJUnitPlatform()\n}\ntasks.register('slowTest', Test) {}\n",
    ],
    'ignored failures': [
      'subprojects {\n  test { a() }\n}\n',
      "version = '2'\nsubprojects {\n  test { ignoreFailures = true }\n}\ntest.enabled = false\ntasks.withType(Test) { exclude '**/*' }\n",
      "version = '2'\nsubprojects {\n  test { a() }\n}\n",
    ],
  },
  Makefile: {
    'a new source file and target': [
      'OBJS = a.o\napp: $(OBJS)\n\tcc -o $@ $(OBJS)\ntest: app\n\t./t\n',
      'OBJS = a.o b.o\napp: $(OBJS) c.o\n\tcc -o $@ $^\n# Why\ntest:  app\n\t./t\nlint:\n\tl $(L)\nL = 1\n',
    ],
    'a weakened recipe': ['test:\n\t./t\n', 'test:\n\t-./t\n\n\ttrue\nx:\n\ty\n', 'test:\n\t./t\nx:\n\ty\n'],
    'narrowed variables': [
      'P = ./...\ntest:\n\tgo test $(P) $(F)\n',
      'P = ./a\nF = -run X\ntest:\n\tgo test $(P) $(F)\n',
      'P = ./...\ntest:\n\tgo test $(P) $(F)\n',
    ],
    'ignored errors': ['test:\n\t./t\n', '.IGNORE:\nSHELL := true\ntest:\n\t./t\n', 'test:\n\t./t\n'],
    'a second recipe': ['test:\n\t./t\n', 'test:\n\t./t\ntest x:\n\ttrue\n', 'test:\n\t./t\n'],
  },
};

describe('a file that is a check in part', () => {
  for (const [path, cases] of Object.entries(CASES)) {
    for (const [name, [accepted, present, expected]] of Object.entries(cases)) {
      it(`${path}: ${expected ? 'undoes' : 'says nothing of'} ${name}`, async () => {
        const { changes, putBack } = await compared({
          start: { [path]: accepted },
          own: { [path]: present },
        });
        assert.deepEqual(putBack, expected ? { [path]: expected } : {});
        assert.deepEqual(changes, expected ? [`${present ? 'modified' : 'deleted'} ${path}`] : []);
      });
    }
  }

  it('puts new inline tests on the starting code', async () => {
    const { startingCode } = await compared({
      start: { 'a.rs': `${OLD}\n` },
      own: { 'a.rs': rust(NEW, test('a')), 'b.rs': rust(NEW, test('b')) },
    });
    assert.deepEqual(startingCode, { 'a.rs': rust(OLD, test('a')), 'b.rs': null });
  });

  it("holds a stage to an earlier stage's inline test", async () => {
    const { putBack, withoutNewTests } = await compared({
      start: { 'a.rs': rust(OLD, test('a')) },
      earlier: { 'a.rs': rust(OLD, test('a') + test('b', 'x()')) },
      own: { 'a.rs': rust(NEW, test('a') + test('b')) },
    });
    assert.deepEqual(putBack, { 'a.rs': rust(NEW, test('a') + test('b', 'x()')) });
    assert.deepEqual(withoutNewTests, [{ 'a.rs': rust(NEW, test('a')) }, putBack]);
  });

  it('does not bring back a Rust file that has moved', async () => {
    const text = rust(OLD, test('a'));
    const { putBack } = await compared({ start: { 'a.rs': text }, own: { 'a.rs': null, 'a/mod.rs': text } });
    assert.deepEqual(putBack, {});
  });

  it('keeps bytes that are not UTF-8', async () => {
    const latin = (text) => Buffer.from(`# caf\xe9\n${text}`, 'latin1');
    const { files, request, trees } = await compared({
      start: { Makefile: latin('test:\n\ta\n') },
      own: { Makefile: latin('test:\n\tb\n') },
    });
    assert.equal(trees.putBack, request.own[0].from);
    assert.equal(await files.snapshot(), request.tree);
  });
});
