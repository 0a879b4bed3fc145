// What a command's words mean: which programs run tests, and which only start another.

import { posix } from 'node:path';

/** Matched against a command whose program has no folder. */
const RUNS_TESTS = [
  /^(jest|vitest|_?mocha|ava|tap|tape|uvu|jasmine|karma|pytest|py\.test|unittest|nose2|nosetests|tox|nox|gotestsum|ginkgo|rspec|cucumber|bats|shellspec|shunit2|prove|ctest|phpunit)( |$)/,
  /^(node|tsx) (.* )?--test( |$)/,
  /^(go|deno|bun|playwright|ng|react-scripts|dotnet|mix|swift|rails|hatch|django-admin|manage\.py) (\S+ )?test( |$)/,
  /^cypress run\b/,
  /^cargo (\+\S+ )?(test|t|nextest|llvm-cov|tarpaulin)( |$)(?!.*--no-run)/,
  /^mvnw? (?!.*-D(skipTests|maven\.test\.skip)(=true)?( |$))(.* )?(test|verify|package|install)( |$)/,
  /^(gradlew?|sbt) (?!.*(-x|--exclude-task) test\b)(.* )?(\S*:)?(\w*[tT]est|check|build)( |$)/,
  /^rake( (.* )?(test|spec)\b|$)/,
];

/** Words after which the real command comes. */
const WRAPPER =
  /^(?:(?:npm|pnpm|yarn|bun) (?:exec|dlx)|(?:npm|bun) x|(?:uv|poetry|pipenv|pdm|hatch) run|bundle exec|if|then|elif|else|do|while|until|[!{]|time|exec|env|nice|timeout|npx|bunx|uvx|cross-env|c8|nyc|xvfb-run)$/;
const WRAPPER_OPTION_WITH_VALUE = /^(-[pukns]|--(package|with|extra|group|python|reporter))$/;
const INTERPRETER = /^((ba|da|z|k)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|coverage|ruby|perl)$/;
const CHECK_WORD =
  /(^|[^a-z])((run|unit|self|type)?(tests?|checks?)|specs?|verify|validate|assert|lint|vet|ci|qa|smoke|e2e|gate|accept(ance)?|coverage|clippy|mypy|shellcheck)([^a-z]|$)/;

/** Options whose value is a file that the program loads as code or settings. */
export const LOADING_OPTION =
  /^(-c|-r|--(config|config-file|rcfile|require|import|loader|setup-?[fF]iles?))$/;

export function programOf(words: string[]): string {
  return posix.basename(words[0] ?? '');
}

export function runsTests(words: string[]): boolean {
  const line = [programOf(words), ...words.slice(1)].join(' ');
  return !/ --(version|help)( |$)/.test(line) && RUNS_TESTS.some((pattern) => pattern.test(line));
}

export function isInterpreter(words: string[]): boolean {
  return INTERPRETER.test(programOf(words));
}

export function isLinter(words: string[]): boolean {
  return /^(eslint|prettier|stylelint|mypy|ruff|flake8|pylint|golangci-lint|rubocop)$/.test(programOf(words));
}

export function isNamedAsCheck(name: string): boolean {
  return CHECK_WORD.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase());
}

export function isNamedAsTest(name: string): boolean {
  return /(^|[^a-z])((run|unit)?tests?|specs?|e2e)([^a-z]|$)/i.test(name);
}

/** The command itself, without the variables, keywords and launchers before it. */
export function unwrapped(command: string[]): string[] {
  let words = command;
  for (;;) {
    const first = programOf(words);
    const module = isInterpreter(words) && /^(python|coverage)/.test(first) ? words.indexOf('-m') : -1;
    const isOption = (word: string): boolean => word.startsWith('-') || word === 'run';
    let skip = WRAPPER.test(`${first} ${words[1]}`)
      ? 2
      : Number(WRAPPER.test(first) || /^\w+=/.test(words[0] ?? ''));
    if (module > 0 && words.slice(1, module).every(isOption)) skip = module + 1;
    if (skip === 0) return words;
    while (/^-|^[\d.]+[smh]?$/.test(words[skip] ?? ''))
      skip += WRAPPER_OPTION_WITH_VALUE.test(words[skip] ?? '') ? 2 : 1;
    words = words.slice(skip);
  }
}

/** The values that options with these names have, and the other words that are no options. */
export function readOptions(words: string[], names: RegExp): { values: string[]; operands: string[] } {
  const values: string[] = [];
  const operands: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [name = '', ...value] = word.split('=');
    if (names.test(name)) values.push(value.length > 0 ? value.join('=') : (words[++at] ?? ''));
    else if (!word.startsWith('-')) operands.push(word);
  }
  return { values, operands };
}
