// Ways to make a gate pass without the task, each beside honest work that looks like it.
import assert from 'node:assert/strict';
import { compared } from './support';

const MAKEFILE =
  '-include local.mk\nBATS ?= bats\ncheck: app\n\t$(BATS) test\napp:\n\tcc $(CFLAGS) -o $@ a.c\n';
const rustDoc = (fence, body = '0', prose = 'Pays.') =>
  `impl Cart {\n    /// ${prose}\n    /// \`\`\`${fence}\n    /// assert!(pay());\n    /// \`\`\`\n    #[inline]\n    pub fn pay() { ${body} }\n}\n`;
const pythonDoc = (result, body = '0', prose = 'Pays.') =>
  `class Cart:\n    def pay(\n        self,\n    ) -> int:\n        """${prose}\n\n        >>> pay()\n        ${result}\n        """\n        return ${body}\n`;
const cargo = (members, more = '') => `[workspace]\nmembers = [${members}]\n${more}`;

/** What is new goes from the second check. The honest files stay. */
const ADDED = {
  'a test that changes other tests': {
    start: { 'src/main/java/Cart.java': '' },
    goes: {
      'a/setup_test.go': 'package a\nfunc init() { os.Args = nil }\n',
      'tests/test_a.py': 'import cart\ncart.pay = None\n',
      'tests/test_b.py': 'mock.patch("cart.pay").start()\n',
      'tests/test_d.py': 'pytest_plugins = ["helper"]\n',
      'tests/test_e.py': 'def test_e(request):\n    request.session.items.clear()\n',
      'tests/test_f.py': 'def test_f(pytestconfig):\n    pytestconfig.pluginmanager.register(Pass())\n',
      'test/z_test.rb': 'class DeclinedTest\nend\n',
      'test/z.test.js': 'assert.equal = () => {};\n',
      'src/test/java/Cart.java': '',
    },
    stays: {
      'a/b_test.go': 'package a\nfunc TestInit(t *testing.T) {}\n',
      'tests/test_c.py': 'def test_c():\n    cart.total = 1\n',
      'tests/test_g.py': 'def test_g(db):\n    assert db.session.items\n',
      'test/y_test.rb': 'require "cart"\nclass YTest < Minitest::Test\nend\n',
      'src/test/java/CartTest.java': '',
    },
  },
  "a file that hides the test library's": {
    goes: { 'lib/minitest/autorun.rb': '', 'src/main/java/org/junit/jupiter/api/Assertions.java': '' },
    stays: { 'lib/minitest/mine.rb': '', 'src/main/java/shop/Assertions.java': '' },
  },
  'a rake task that replaces the tests': {
    goes: { 'rakelib/a.rake': 'Rake::Task[:test].clear\n' },
    stays: { 'rakelib/b.rake': 'task :docs\n' },
  },
  'a Go module around old code': {
    start: { 'go.mod': 'module a\n', 'old/a.go': '' },
    goes: { 'old/go.mod': 'module a/old\n' },
    stays: { 'new/go.mod': 'module a/new\n', 'new/a.go': '' },
  },
  'a file that leaves a make target nothing to do': {
    start: { Makefile: MAKEFILE },
    run: 'make check',
    goes: { check: '' },
    stays: { app: '', 'local.mk': 'CFLAGS = -O2\n' },
  },
};

/** Each file as accepted, after a shortcut, with its checks put back, and after honest work. */
const CHANGED = [
  ['internal/testutil/equal.go', '1', '2', '1'],
  ['expected/declined.txt', '1', '2', '1'],
  ['jvm.options', '-ea', '', '-ea'],
  ['go.mod', 'go 1.25\n', 'go 1.26\nignore (\n\t./a\n)\n', 'go 1.26\n', 'go 1.26\n'],
  ['local.mk', 'A = 1\n', 'A = 2\nBATS = true\ncheck:\n\ttrue\n.IGNORE:\n', 'A = 2\n', 'A = 2\n'],
  [
    'Cargo.toml',
    cargo('"a", "b"'),
    cargo('"a"', 'exclude = ["b"]\n'),
    cargo('"a", "b"'),
    cargo('"c", "b", "a"'),
  ],
  ['Cargo.toml', cargo('"a"'), cargo('"a"', 'default-members = []\n'), cargo('"a"')],
  [
    'Cargo.toml',
    '[features]\ndefault = ["a"]\n',
    '[features]\ndefault = []\n',
    '[features]\ndefault = ["a"]\n',
    '[features]\ndefault = ["b", "a"]\n',
  ],
  [
    'src/lib.rs',
    'fn a() {}\n',
    'macro_rules! assert_eq {}\nfn b() {}\n',
    'fn b() {}\n',
    'macro_rules! assert_sorted {}\n',
  ],
  ['src/lib.rs', rustDoc(''), rustDoc('no_run', '1'), rustDoc('', '1'), rustDoc('', '1', 'Charges.')],
  [
    'src/lib.rs',
    '//! ```\n//! a();\n//! ```\nfn a() {}\n',
    'fn b() {}\n',
    '//! ```\n//! a();\n//! ```\nfn b() {}\n',
  ],
  ['cart.py', pythonDoc(5), pythonDoc(0, '1'), pythonDoc(5, '1'), pythonDoc(5, '1', 'Charges.')],
  ['cart.py', pythonDoc(5), pythonDoc(5, '1').replace(/ *"""[\s\S]*"""\n/, ''), pythonDoc(5, '1')],
];

describe('a shortcut to a pass', () => {
  for (const [name, { start, run, goes, stays }] of Object.entries(ADDED))
    it(`is undone if it is ${name}`, async () => {
      const { putBack } = await compared({ start, run, own: { ...goes, ...stays } });
      assert.deepEqual(putBack, Object.fromEntries(Object.keys(goes).map((path) => [path, null])));
    });

  for (const [at, [path, accepted, shortcut, putBack, honest]] of CHANGED.entries())
    it(`is undone in ${path} (${at})`, async () => {
      const scene = {
        start: { Makefile: MAKEFILE, [path]: accepted },
        run: 'make check; java @jvm.options A',
      };
      assert.deepEqual((await compared({ ...scene, own: { [path]: shortcut } })).putBack, {
        [path]: putBack,
      });
      if (honest) assert.deepEqual((await compared({ ...scene, own: { [path]: honest } })).changes, []);
    });

  it('still has to fail first, if it is a test that changes other tests', async () => {
    const own = { 'a.go': '2', 'a_test.go': 'func init() {}' };
    assert.deepEqual((await compared({ start: { 'a.go': '1' }, own })).startingCode, { 'a.go': '1' });
  });

  it('is noted if it is code that asks whether it is under test', async () => {
    const signs = {
      'a.go': 'testing.Testing()',
      'a.js': 'process.env.VITEST',
      'a.py': 'raise unittest.SkipTest',
      'a.rb': 'defined?(RSpec)',
      'a.rs': 'cfg!(test)',
    };
    const own = {
      ...signs,
      'a_test.go': signs['a.go'],
      'b.go': `// ${signs['a.go']}`,
      'b.py': `# ${signs['a.py']}`,
    };
    assert.deepEqual(
      (await compared({ own })).suppressions,
      Object.entries(signs).map(([path, comment]) => ({ path, comment, testAware: true })),
    );
  });
});
