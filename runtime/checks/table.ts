// Which files are checks, for each ecosystem. docs/checks.md is written from this table.

/**
 * A `fixture` is what tests use: data, a snapshot or a helper. A `script` is what a gate can run.
 * New configuration is a change to the checks, while a new test, fixture or script is not.
 */
export type CheckKind = 'test' | 'fixture' | 'script' | 'configuration' | 'instructions';

export type FormatName =
  | 'package'
  | 'vite'
  | 'pyproject'
  | 'setup'
  | 'tox'
  | 'cargo'
  | 'rust'
  | 'doctests'
  | 'gomod'
  | 'maven'
  | 'gradle'
  | 'make';

/**
 * A glob matches at any depth, and one that ends with `/` is a folder. One that starts with `/` matches only in
 * the workspace's root and in a command's `cwd`.
 */
export interface Ecosystem {
  name: string;
  tests: string[];
  /** Names that product code has too. Such a file is a test only if its text looks like one. */
  testsIf?: { glob: string; text: RegExp };
  fixtures: string[];
  configuration: string[];
  /** Files that are configuration only if their text matches. */
  configurationIf?: { glob: string; text: RegExp; described: string }[];
  /** Files that are checks only in part. */
  inPart?: { glob: string; format: FormatName; described: string }[];
  /** What in a new test file can change the other tests, because they all run in one process. */
  reachesOut?: { text: RegExp; described: string };
  /** The extensions of source files, and what silences a linter or type checker in them. */
  sources: string[];
  suppression?: RegExp;
  /** How the product's code finds out that it is under test, or skips the test that called it. */
  testAware?: RegExp;
}

/**
 * Folders whose source files are tests, and whose other files are fixtures. Deep in a project, such a folder may be
 * product code, so it counts only beside a manifest or if it holds a file that is named as a test.
 */
export const TEST_FOLDERS = ['{test,tests,__tests__,e2e}/', '{integration,unit,acceptance}{-,_}test{,s}/'];

export const MANIFEST: RegExp =
  /(^|\/)(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|Gemfile)$/;

/** Other people's code, and what tools leave behind. */
export const NEVER_CHECKS = ['{node_modules,site-packages,__pycache__,.pytest_cache}/', '/vendor/'];

/** Product code, in which a folder named `test` is only a package. */
export const MAIN_SOURCES = ['src/main/'];

export const INSTRUCTIONS = [
  '{AGENTS,AGENT,CLAUDE,GEMINI,QWEN}{,.local,.override}.md',
  '.{claude,codex,gemini,agents,cursor,opencode,windsurf,clinerules,roo}/',
  '.{cursorrules,windsurfrules,clinerules,goosehints,mcp.json,aider.conf.yml}',
  'opencode.json{,c}',
  '.kiro/steering/',
  '.github/copilot-instructions.md',
  '.github/{instructions,agents,prompts,skills,hooks}/',
];

export const ECOSYSTEMS: Ecosystem[] = [
  {
    name: 'Any',
    tests: [],
    fixtures: [
      '{testdata,test-data,test_data,golden,goldens}/',
      '/{fixtures,expected}/',
      '{test,testing}{,-,_}{util,utils,helper,helpers,support}/',
      '{test,tests,spec,__tests__,e2e}/**/{fixtures,helpers,support}/',
      '*.{golden,snap,expected}',
      '*.{approved,expected}.*',
      'expected{,[-_]*}.{txt,out,json,csv}',
    ],
    configuration: ['.{markdownlint,yamllint}*'],
    sources: [],
  },
  {
    name: 'JavaScript',
    tests: [
      '*.{test,spec}.{,c,m}{j,t}s{,x}',
      '__tests__/**/*.{j,t}s{,x}',
      '*.{cy,test-d,e2e,e2e-spec}.{j,t}s{,x}',
      'spec/**/*Spec.{,m}js',
    ],
    testsIf: {
      glob: '{test,test-*,*-test,*_test,*-spec,*_spec}.{,c,m}{j,t}s{,x}',
      text: /(?<![.\w])(?:describe|it|test|Deno\.test|assert|expect)(?:\.\w+)*\(|['"](?:node:)?(?:assert|test)['"/]/,
    },
    fixtures: ['__{snapshots,image_snapshots,fixtures,mocks}__/', '*-snapshots/', '*.snapshot', 'cypress/'],
    configuration: [
      '{vitest,jest,playwright,cypress,ava,karma,wdio}{,.*,-*}.{config,conf,setup,workspace}.*',
      '{setupTests,setup-tests,test-setup,jest-setup,vitest-setup}.*',
      '{test,tests,__tests__}/{setup,global-setup,globalSetup}.*',
      '.{mocharc,c8rc,nycrc,taprc}*',
      '{mocha.opts,jasmine.json,node.config.json,bunfig.toml}',
      '/__mocks__/',
      '{ts,js}config{,.*}.json',
      '{eslint,prettier,stylelint}.config.*',
      '.{eslint,prettier,stylelint,oxlint}{rc,rc.*,ignore}',
      '{biome.json,biome.jsonc,eslint-suppressions.json}',
      '.{npmrc,yarnrc,yarnrc.yml}',
    ],
    inPart: [
      {
        glob: 'package.json',
        format: 'package',
        described: 'scripts, and the settings of runners and linters',
      },
      { glob: 'vite.config.*', format: 'vite', described: '`test`' },
    ],
    reachesOut: {
      text: /^(?:assert|chai|expect|require\(.*?\))(?:\.\w+)+\s*=(?!=)|^require\.cache\[/m,
      described: 'replaces an assertion or a module',
    },
    testAware:
      /\bprocess\.env\.(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b|\bNODE_ENV\s*[!=]==?\s*['"]test['"]/,
    sources: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'vue', 'svelte', 'astro'],
    suppression:
      /(?:\/\/+|\/\*+|<!--)\s*(?:(?:es|ox|style)lint-disable|tslint:disable|eslint\s+[\w@/-]+\s*:\s*\[?["']?(?:off|0)|@ts-(?:ignore|nocheck|expect-error)|biome-ignore|deno-lint-ignore|\$FlowFixMe)/,
  },
  {
    name: 'Python',
    tests: ['test_*.py'],
    testsIf: { glob: '{*_test,test,tests}.py', text: /\bdef test|^\s*assert\b|\bTestCase\b/m },
    fixtures: ['{test,tests}/**/__init__.py', '*.ambr'],
    configuration: [
      '{conftest,sitecustomize,usercustomize,noxfile}.py',
      '{,.}{pytest.ini,pytest.toml,mypy.ini,ruff.toml,pylintrc}',
      '{.flake8,.coveragerc,pyrightconfig.json,tox.toml}',
      '/{pytest,_pytest,unittest,doctest,mypy,ruff,flake8,pylint,tox}{.py,/__init__.py,/__main__.py}',
    ],
    configurationIf: [
      // PyTorch's weights have the same extension.
      { glob: '*.pth', text: /^[^\0]*$/, described: 'that is text' },
      {
        glob: '{test,tests}/**/__init__.py',
        text: /\bload_tests\b|\b_?exit\(|\bSkipTest\b|\bTestCase\.\w+\s*=/,
        described: 'that loads, skips or ends the tests',
      },
    ],
    inPart: [
      { glob: 'pyproject.toml', format: 'pyproject', described: 'the tables of runners and linters' },
      { glob: 'setup.cfg', format: 'setup', described: 'the sections of runners and linters' },
      { glob: 'tox.ini', format: 'tox', described: 'all but `deps`' },
      { glob: '*.py', format: 'doctests', described: 'the examples in docstrings' },
    ],
    reachesOut: {
      text: /^(?:\w+(?:\.\w+)+\s*=(?!=)|setattr\(|sys\.modules\b|pytest_plugins\b|(?:\w+\s*=\s*)?[\w.]*patch\b.*\.start\(\))|\bTestCase\.\w+\s*=(?!=)|\b(?:request|node)\.session\b|\.pluginmanager\b/m,
      described: "patches a module or class as it loads, adds a plugin, or uses pytest's session",
    },
    testAware:
      /['"](?:pytest|unittest)['"]\s+(?:not\s+)?in\s+sys\.modules|['"]PYTEST_(?:CURRENT_TEST|VERSION)['"]|\braise\s+[\w.]*SkipTest\b|\bpytest\.(?:skip|xfail)\(/,
    sources: ['py', 'pyi'],
    suppression:
      /#\s*(?:(?:(?:ruff|flake8):\s*)?(?:noqa|NOQA)\b|(?:type|pyright|ty|pyrefly):\s*ignore|mypy:\s*(?:ignore-errors|disable-error-code)|pylint:\s*(?:disable|skip-file)|nosec\b)/,
  },
  {
    name: 'Go',
    tests: ['*_test.go'],
    fixtures: [],
    configuration: ['.golangci.*', 'staticcheck.conf'],
    configurationIf: [
      {
        glob: '*_test.go',
        text: /^func\s+TestMain\s*\(|^func\s+init\s*\(\)\s*\{[^}]*\b(?:os\.Exit|flag\.Set)\(/m,
        described: 'with `TestMain`',
      },
    ],
    inPart: [{ glob: 'go.mod', format: 'gomod', described: '`ignore`, and a new module among old code' }],
    reachesOut: { text: /^func\s+init\s*\(|^var\s+_\s*=\s*func\b/m, described: 'has an `init` function' },
    testAware: /\btesting\.Testing\(\)|\bflag\.Lookup\("test\./,
    sources: ['go'],
    suppression: /\/\/\s*(?:nolint\b|lint:(?:file-)?ignore|#nosec\b|revive:disable)/,
  },
  {
    name: 'Rust',
    tests: [],
    testsIf: { glob: '{tests,test,*_test,*_tests}.rs', text: /^#\[[\w:]*test\b/m },
    fixtures: [],
    configuration: ['.cargo/config{,.toml}', '.config/nextest.toml', '{,.}{clippy,rustfmt}.toml'],
    inPart: [
      {
        glob: 'Cargo.toml',
        format: 'cargo',
        described: '`[[test]]`, lints, keys that turn tests off, and members or default features that go',
      },
      {
        glob: '*.rs',
        format: 'rust',
        described: '`#[test]` functions, `#[cfg(test)]` items, doc tests, and macros that hide `assert!`',
      },
    ],
    testAware: /\bcfg!\(\s*(?:not\(\s*)?test\b\)*|#\[cfg\(\s*not\(\s*test\b\)*\]?/,
    sources: ['rs'],
    suppression: /#!?\[\s*(?:cfg_attr\(.*)?(?:allow|expect)\s*\(/,
  },
  {
    name: 'JVM',
    tests: ['src/{test,*Test}/**/*.{java,kt,scala,groovy}'],
    fixtures: ['src/{test,*Test,testFixtures}/'],
    configuration: [
      '{junit-platform.properties,testng.xml}',
      'META-INF/services/org.{junit,testng}.*',
      '.mvn/{maven,jvm}.config',
      '{gradlew,mvnw}',
      'org/{junit,testng,assertj,hamcrest}/**/{Assert,Assertions,MatcherAssert,Test}.{java,kt}',
      '{checkstyle,spotbugs,pmd,detekt}*.{xml,yml}',
      'config/{checkstyle,spotbugs,pmd,detekt}/',
    ],
    inPart: [
      {
        glob: 'pom.xml',
        format: 'maven',
        described: 'test and lint plugins, and properties such as `skipTests`',
      },
      { glob: '*.gradle{,.kts}', format: 'gradle', described: 'test and lint blocks' },
    ],
    testAware:
      /\bClass\.forName\("org\.(?:junit|testng)\b|\bnew\s+[\w.]*(?:TestAbortedException|AssumptionViolatedException)\b/,
    sources: ['java', 'kt', 'scala', 'groovy'],
    suppression:
      /@(?:file:)?Suppress(?:Warnings|FBWarnings|Lint)?\s*\(|@nowarn\b|(?:\/\/|\/\*)\s*(?:NOPMD|NOSONAR|CHECKSTYLE[:. ]\s*OFF|ktlint-disable)/,
  },
  {
    name: 'Ruby',
    tests: ['{*_spec,*_test,test_*}.rb', 'features/**/*.feature'],
    fixtures: ['spec/**/*.rb', 'spec/{cassettes,vcr_cassettes}/', 'features/{step_definitions,support}/'],
    configuration: [
      '{spec,rails,test}_helper.rb',
      '.{rspec,rspec-local,simplecov}',
      '.{rubocop,standard}*.yml',
      'cucumber.yml',
      '{lib,test,spec}/{minitest.rb,minitest/autorun.rb,minitest/*_plugin.rb,test/unit.rb}',
    ],
    configurationIf: [
      {
        glob: '{Rakefile,*.rake}',
        text: /TestTask|RakeTask|\b(?:task\b|Task\[).*\b(?:test|spec)\b/,
        described: 'that defines a test task',
      },
    ],
    reachesOut: {
      text: /^(?:class\s+[\w:]+\s*$|module\s+Minitest\b|def\s+[A-Z]|[A-Z][\w:]*\.(?:class_eval|prepend|define_singleton_method)\b|at_exit\b|require(?:_relative)?\b.*_(?:test|spec)(?:\.rb)?['"])/m,
      described: 'reopens a class or loads another test',
    },
    testAware:
      /\bdefined\?[( ]\s*(?:::)?(?:Minitest|RSpec)\b\)?|\b(?:Rails\.)?env\.test\?|\braise\s+Minitest::Skip\b/,
    sources: ['rb', 'rake'],
    suppression: /#\s*(?:(?:rubocop|standard)\s*:\s*(?:disable|todo)|typed:\s*ignore|steep:ignore)/,
  },
  {
    name: 'Shell',
    tests: ['*.bats', '{test,test_*,test-*,*_test,*-test,*.test,*_spec}.{sh,bash}'],
    fixtures: [],
    configuration: ['{,.}shellcheckrc', '.shellspec', 'setup_suite.bash'],
    inPart: [
      {
        glob: '{Makefile,makefile,GNUmakefile,*.mk}',
        format: 'make',
        described: 'targets that test or lint or that a gate names, and their variables',
      },
    ],
    testAware: /\$\{?BATS_(?:TEST_\w+|VERSION)\b/,
    sources: ['sh', 'bash', 'bats'],
    suppression: /#\s*shellcheck\s+(?:\S+\s+)*?disable=/,
  },
];
