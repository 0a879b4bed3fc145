// How to get a JUnit report out of a package's own test script, so that its flags, variables and `pretest` hold.
import type { Found, TestRunner } from './kind';
import type { Manifest } from './node-manifest';

const TEST = '(?:it|test|describe|suite|context|specify)';
const TEXT = `(?:'[^'\\n]*'|"[^"\\n]*"|\`[^\`]*\`)`;
const TITLE = `(?:${TEXT}|[\\w.]+)`;
const SKIPS = [
  `(?<![\\w.])${TEST}(?:\\.\\w+)*\\.(?:skip|todo|skipIf|runIf|only|fails|failing)\\b`,
  `(?<![\\w.])(?:this|t|ctx)\\.(?:skip|todo)\\(`,
  `(?<![\\w.])x${TEST}\\(`,
  `\\b${TEST}\\(\\s*(?:${TITLE}\\s*,\\s*)?\\{[^}]*\\b(?:skip|todo)\\b(?!: *false)`,
  // With no function, a test is pending.
  `(?<![\\w.])(?:it|test)\\(${TEXT}\\)`,
];

export const NODE_TESTS: NonNullable<Found['tests']> = {
  files: /(?:^|[/._-])(?:tests?|specs?|__tests__)(?:[/._-].*)?\.[cm]?[jt]sx?$/,
  skip: new RegExp(SKIPS.join('|'), 'm'),
};

const NODE_FLAGS = '--test-reporter=junit --test-reporter-destination="$PAWL_REPORT"';

/** What may stand before a runner, and passes arguments on to it. */
const WRAPPERS =
  /^(?:(?:\w+=(?:"[^"]*"|'[^']*'|\S*)|cross-env|npx|(?:c8|nyc)(?: +-\S+(?: +(?!mocha|node|jest|vitest)[^-\s]\S*)?)*) +)*/;

export function nodeRunner({ scripts, dependencies }: Manifest, manager: string): TestRunner | undefined {
  let script = scripts.test ?? '';
  let run = `${manager} run test${manager === 'npm' ? ' --' : ''}`;
  const seen = new Set<string>();
  for (;;) {
    // Arguments go to the script's last command, which must be the one that decides.
    if (/[;|<>#`\n]|\$\(|(?<!&)&(?!&)/.test(script.replace(/"[^"]*"|'[^']*'/g, ''))) return undefined;
    const last = (script.split('&&').at(-1) ?? '').trim().replace(WRAPPERS, '');
    const [, inner, name = ''] =
      /^(npm|pnpm|yarn|bun)(?: -s| --silent)? run(?: -s| --silent)? ([\w:.-]+)$/.exec(last) ?? [];
    if (!inner) return runnerOf(last, script, run, 'jest-junit' in dependencies, manager);
    if (inner !== manager || seen.size === seen.add(name).size) return undefined;
    script = scripts[name] ?? '';
    if (manager === 'npm') run += ' --';
  }
}

function runnerOf(
  command: string,
  script: string,
  run: string,
  hasJestJunit: boolean,
  manager: string,
): TestRunner | undefined {
  const [program, ...words] = command.split(/\s+/);
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
  if (
    has(
      /^--$|^--watch|^--test-(?:reporter|only|name-pattern|skip-pattern)|^--outputFile|^--reporter-option|^-O$/,
    )
  )
    return undefined;
  if (program === 'mocha' || program === '_mocha')
    return { run: `${run} --reporter xunit --reporter-options output="$PAWL_REPORT"` };
  // These filters report the other tests as skipped.
  if (has(/^-t$|^--testNamePattern/)) return undefined;
  if (program === 'vitest')
    return { run: `${run} --reporter=default --reporter=junit --outputFile.junit="$PAWL_REPORT"` };
  if (program === 'jest' && hasJestJunit)
    return { run: `JEST_JUNIT_OUTPUT_FILE="$PAWL_REPORT" ${run} --reporters=default --reporters=jest-junit` };
  if ((program !== 'node' && program !== 'tsx') || !words.includes('--test')) return undefined;
  if (words.slice(words.indexOf('--test')).every((word) => word.startsWith('-')))
    return { run: `${run} ${NODE_FLAGS}` };
  // Node reads no flag that follows a file's name.
  if (script.includes('NODE_OPTIONS')) return undefined;
  return { run: `NODE_OPTIONS="\${NODE_OPTIONS-} ${NODE_FLAGS.replaceAll('"', '\\"')}" ${manager} run test` };
}
