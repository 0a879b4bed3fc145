// Rust, Go, JVM, Ruby and Make projects.
import type { ProjectFolder } from './folder';
import { commandsFor, type Found, type SetUp, type TestRunner } from './kind';

const JVM_TESTS = {
  files: /(?:^|\/)src\/test\/.*\.(?:java|kt|groovy|scala)$/,
  skip: /@(?:[\w.]+\.)?(?:Disabled|Enabled(?:If|On|For|In)|Ignore)|\b(?:assume(?:True|False|That|NotNull)|SkipException)\b|enabled *= *false/,
};

/** These tools fetch what they need themselves, unless that lies beside the project. */
function unlessOutside(manifest: string, outside: RegExp): SetUp {
  return outside.test(manifest) ? { obstacle: 'a dependency lies outside this folder' } : { steps: [] };
}

export function rustProject(folder: ProjectFolder): Found | undefined {
  if (!folder.has('Cargo.toml')) return undefined;
  return {
    commands: { build: 'cargo build', test: 'cargo test' },
    runner: nextest(folder),
    setUp: unlessOutside(folder.read('Cargo.toml'), /\bpath *= *"(?:\.\.|\/)/),
    remade: /^(?:target|Cargo\.lock)$/,
    tests: { files: /\.rs$/, skip: /#\[ignore\b/ },
  };
}

/** It writes a report only for a profile that asks for one. */
function nextest(folder: ProjectFolder): TestRunner | undefined {
  const settings = folder.read('.config/nextest.toml');
  const [, profile, path] = /^\[profile\.([\w-]+)\.junit\][^[]*?^path *= *"([\w.-]+)"/m.exec(settings) ?? [];
  if (!profile) return undefined;
  const docTests = folder.has('src/lib.rs') ? 'cargo test --doc && ' : '';
  return {
    run: `${docTests}cargo nextest run --profile ${profile}`,
    report: `target/nextest/${profile}/${path}`,
  };
}

export function goProject(folder: ProjectFolder): Found | undefined {
  if (!folder.has('go.mod')) return undefined;
  const manifest = folder.read('go.mod');
  const gotestsum = /^(?:tool)?\s+gotest\.tools\/gotestsum\s*$/m.test(manifest)
    ? 'go tool gotestsum'
    : /gotest\.tools\/gotestsum v\S+\s*$/m.test(manifest) && 'go run gotest.tools/gotestsum';
  return {
    commands: { build: 'go build ./...', lint: 'go vet ./...', test: 'go test ./...' },
    runner: gotestsum ? { run: `${gotestsum} --junitfile "$PAWL_REPORT" -- ./...` } : undefined,
    setUp: unlessOutside(manifest, /=> *(?:\.\.|\/)/),
    remade: /^(?:bin|dist|.*\.(?:test|out|exe))$/,
    tests: { files: /_test\.go$/, skip: /\.Skip(?:f|Now)?\(/ },
  };
}

export function mavenProject(folder: ProjectFolder): Found | undefined {
  if (!folder.has('pom.xml')) return undefined;
  const test = `${folder.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode test`;
  return {
    commands: { test },
    runner: { run: test, report: '**/target/surefire-reports/TEST-*.xml' },
    setUp: { steps: [] },
    remade: /^target$/,
    tests: JVM_TESTS,
  };
}

export function gradleProject(folder: ProjectFolder): Found | undefined {
  const scripts = ['build.gradle', 'settings.gradle'].flatMap((name) => [name, `${name}.kts`]);
  if (!scripts.some((name) => folder.has(name))) return undefined;
  const gradle = folder.has('gradlew') ? './gradlew' : 'gradle';
  const isAndroid = folder.files.some((path) => path.endsWith('AndroidManifest.xml'));
  // A test task that is up to date writes no report.
  const run = `${gradle} cleanTest test --no-build-cache`;
  return {
    commands: { test: `${gradle} test` },
    runner: isAndroid ? undefined : { run, report: '**/build/test-results/test/*.xml' },
    setUp: { steps: [] },
    remade: /^(?:build|\.gradle|\.kotlin)$/,
    tests: JVM_TESTS,
  };
}

export function rubyProject(folder: ProjectFolder): Found | undefined {
  const gems = folder.read('Gemfile') + folder.read('Gemfile.lock');
  if (!/\brspec/.test(gems)) return undefined;
  const test = 'bundle exec rspec';
  const run = `${test} --format progress --format RspecJunitFormatter --out "$PAWL_REPORT"`;
  return {
    commands: { test },
    runner: gems.includes('rspec_junit_formatter') ? { run } : undefined,
    setUp: folder.files.includes('Gemfile.lock')
      ? { steps: ['bundle install'] }
      : { obstacle: 'git has no Gemfile.lock to install the gems from' },
    remade: /^(?:pkg|log|\.rspec_status|\.yardoc)$/,
    tests: {
      files: /(?:^|\/)spec\/.*\.rb$/,
      skip: /^\s*(?:x(?:it|specify|example|describe|context)|skip|pending)\b|[ ,](?::skip\b|skip:|pending:)|^\s*it +(['"])[^'"\n]*\1 *$/m,
    },
  };
}

export function makeProject(folder: ProjectFolder): Found | undefined {
  const text = folder.read('Makefile');
  const commands = commandsFor(
    (task) => new RegExp(`^${task} *:(?!=)`, 'm').test(text),
    (task) => `make ${task}`,
  );
  return { commands, usesBuild: commands.build ? 'perhaps' : undefined, setUp: { steps: [] } };
}
