// Follows a gate's command through npm scripts, make targets and shell scripts, to the files that it executes.

import { posix } from 'node:path';
import { scan } from '../../compiler/shell/scan';
import type { Invocation } from '../core/actions';
import { foldersAbove } from '../git/plumbing/paths';
import { isCheckScript, type Place, PRODUCT_FOLDER } from './check-scripts';
import { ecosystemOf, kindOf } from './classify';
import { builds, expanded, keysBearingOn, readMakefile } from './parts/make';
import { npmScripts } from './parts/package-json';
import {
  isInterpreter,
  isLinter,
  isNamedAsTest,
  LOADING_OPTION,
  programOf,
  readOptions,
  runsTests,
  unwrapped,
} from './programs';
import type { StoredFiles } from './stored-files';

/** What a command reaches once the accepted checks are put back. */
export interface Reach {
  /** The folders that its programs run in. */
  folders: Set<string>;
  scripts: Set<string>;
  /** What it gives to a test runner, which may be files. */
  tests: Set<string>;
  /** Those of them that may be folders, which a subcommand such as that of `go test` is not. */
  testFolders: Set<string>;
  targets: Set<string>;
  /** For each makefile that another includes, the parts that would override that one's checks. */
  overrides: Map<string, string[]>;
  /** Files that change what it does, such as one that has a make target's name and so leaves that nothing to do. */
  settings: Set<string>;
  /** The npm scripts and make targets that the accepted files lack, as a message names them. */
  newTasks: string[];
  runsTests: boolean;
}

const FOLDER_OPTION = /^(-C|-w|--(prefix|dir|cwd|directory|workspace))$/;
const OWN_FOLDER = /^\$\(dirname (-- )?"?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)|^\$\{0%\/\*\}/;

export function reachOf({ command, cwd, env }: Invocation, stored: StoredFiles): Reach {
  const follower = new Follower(stored, env);
  if ('argv' in command) follower.command(command.argv, { cwd });
  else follower.script(command.script, { cwd });
  return follower.reach;
}

function hasCheckCommand(script: string): boolean {
  return scan(script)
    .commands.map(({ words }) => unwrapped(words.map(({ text }) => text)))
    .some((words) => runsTests(words) || isLinter(words));
}

class Follower {
  readonly reach: Reach = {
    folders: new Set(),
    scripts: new Set(),
    tests: new Set(),
    testFolders: new Set(),
    targets: new Set(),
    overrides: new Map(),
    settings: new Set(),
    newTasks: [],
    runsTests: false,
  };
  private readonly followed = new Set<string>();

  constructor(
    private readonly stored: StoredFiles,
    private readonly env: Record<string, string>,
  ) {}

  script(text: string, place: Place): void {
    let { cwd } = place;
    const outer: string[] = [];
    for (const { words, next, substituted, redirects } of scan(text).commands) {
      const command = unwrapped(words.map((word) => this.filledIn(word.text, place)));
      const isObserved = substituted || redirects || next === '|';
      if (!/^(cd|pushd)$/.test(command[0] ?? '')) this.command(command, { ...place, cwd, isObserved });
      else if (!substituted) cwd = pathOf(command.at(-1) ?? '', cwd);
      if (next === '(') outer.push(cwd);
      if (next === ')') cwd = outer.pop() ?? cwd;
    }
  }

  command(written: string[], place: Place): void {
    const words = unwrapped(written);
    const program = programOf(words);
    this.reach.folders.add(posix.normalize(place.cwd));
    if (program === 'java' || runsTests(words))
      for (const word of words)
        if (word.startsWith('@')) this.reach.scripts.add(pathOf(word.slice(1), place.cwd));
    if (runsTests(words)) this.testRunner(words, place);
    else if (program === 'pre-commit') this.reach.scripts.add('.pre-commit-config.yaml');
    else if (isLinter(words)) this.loadedFiles(words, place);
    else if (/^(npm|pnpm|yarn|bun)$/.test(program)) this.packageManager(words, place);
    else if (/^(npm-run-all2?|run-[sp])$/.test(program) || (program === 'node' && words[1] === '--run'))
      for (const name of readOptions(words.slice(1), /^$/).operands) this.npmScript(name, [], place);
    else if (/^g?make$/.test(program)) this.make(words, place);
    else if (isInterpreter(words)) this.interpreter(words, place);
    else if (words[0]?.includes('/')) this.execute(words, place);
  }

  /** A script's own folder becomes a path from the root, which `pathOf` knows by its `//`. */
  private filledIn(word: string, { file = '' }: Place): string {
    return word
      .replace(OWN_FOLDER, () => `//${posix.dirname(file)}`)
      .replace(/\$\{(\w+)\}|\$(\w+)/g, (written, braced, bare) => {
        const name = braced ?? bare;
        return Object.hasOwn(this.env, name) ? (this.env[name] ?? '') : written;
      });
  }

  private isFirstVisit(name: string): boolean {
    return !this.followed.has(name) && Boolean(this.followed.add(name));
  }

  private loadedFiles(words: string[], { cwd }: Place): string[] {
    const { values, operands } = readOptions(words.slice(1), LOADING_OPTION);
    for (const path of values.map((value) => pathOf(value, cwd)))
      if (!PRODUCT_FOLDER.test(path)) this.reach.scripts.add(path);
    return operands;
  }

  private testRunner(words: string[], place: Place): void {
    this.reach.runsTests = true;
    for (const operand of this.loadedFiles(words, place)) {
      const path = pathOf(operand.replace(/::.*|:\d+$|\/\.\.\.$/, ''), place.cwd);
      const isValue = /^--(cov|doctest|findRelated|ignore|exclude|coverage)|^related$/.test(
        words[words.indexOf(operand) - 1] ?? '',
      );
      if (!isValue && (kindOf(path) || !PRODUCT_FOLDER.test(path))) this.reach.tests.add(path);
      if (!isValue && operand !== 'test') this.reach.testFolders.add(path);
    }
  }

  private interpreter(words: string[], place: Place): void {
    const isShell = programOf(words).endsWith('sh');
    const first = words.findIndex(
      (word, at) =>
        at > 0 &&
        !word.startsWith('-') &&
        !/^(-[a-z]*o|-r|--(require|import|loader))$/.test(words[at - 1] ?? '') &&
        word !== 'run',
    );
    if (first < 0) return;
    const options = words.slice(1, first);
    if (isShell && options.some((option) => /^-[a-z]*c[a-z]*$/.test(option)))
      this.script(words[first] ?? '', place);
    // The others are code given as text, or a file that is only parsed.
    else if (!options.some((option) => (isShell ? /^-n$/ : /^(-[cep]|--(eval|print|check))$/).test(option))) {
      const command = words.slice(first);
      if (runsTests(command)) this.testRunner(command, place);
      else this.execute(command, place);
    }
  }

  private execute([program = '', ...rest]: string[], place: Place): void {
    const path = pathOf(program, place.cwd);
    const isTest = kindOf(path) === 'test';
    if (!isTest && !isCheckScript(path, rest.length > 0, place)) return;
    this.reach.scripts.add(path);
    if (isTest || isNamedAsTest(posix.basename(path))) this.reach.runsTests = true;
    const isShell = ecosystemOf(path)?.name === 'Shell';
    if ((!isShell && posix.extname(path)) || !this.isFirstVisit(path)) return;
    const text = this.stored.text(path, 'accepted') ?? this.stored.text(path, 'present') ?? '';
    if (isShell || /^#!.*sh\b|^(?!#!)[^\0]*$/.test(text)) this.script(text, { cwd: place.cwd, file: path });
  }

  private packageManager(words: string[], place: Place): void {
    const { values, operands } = readOptions(words.slice(1), FOLDER_OPTION);
    const isRun = /^run(-script)?$/.test(operands[0] ?? '');
    const [name = '', ...rest] = operands.slice(Number(isRun));
    const inFolder = { ...place, cwd: pathOf(values[0] ?? '.', place.cwd) };
    const isNpm = programOf(words) === 'npm';
    if (isNpm && !isRun && !/^(t|test|start)$/.test(name)) return;
    const after = words.slice(words.indexOf(name) + 1);
    if (this.npmScript(name === 't' ? 'test' : name, isNpm ? rest : after, inFolder) || isNpm) return;
    // The others also run a package's program by its name.
    if (programOf(words) === 'bun') this.execute([name, ...after], inFolder);
    else if (name && words.includes(name)) this.command([name, ...after], inFolder);
  }

  /** Says whether there is such a script. */
  private npmScript(name: string, rest: string[], { cwd }: Place): boolean {
    if (isNamedAsTest(name)) this.reach.runsTests = true;
    if (/^(\/|\.\.(\/|$))/.test(cwd)) return false;
    // `filter` asks for every text at once, where `find` might take a git process for each.
    const file = ['.', ...foldersAbove(`${cwd}/`)]
      .reverse()
      .map((folder) => posix.join(folder, 'package.json'))
      .filter(
        (path) => (this.stored.text(path, 'accepted') ?? this.stored.text(path, 'present')) !== undefined,
      )[0];
    if (!file) return false;
    const [accepted, present] = [
      npmScripts(this.stored.text(file, 'accepted')),
      npmScripts(this.stored.text(file, 'present')),
    ];
    const scripts = accepted.has(name) ? accepted : present;
    if (!scripts.has(name)) return false;
    if (!this.isFirstVisit(`${file} ${name}`)) return true;
    if (scripts === present) this.reach.newTasks.push(`the script "${name}" of ${file}`);
    const given = rest.map((word) => ` '${word.replaceAll("'", '')}'`).join('');
    for (const text of [scripts.get(`pre${name}`), scripts.get(name) + given, scripts.get(`post${name}`)])
      this.script(text ?? '', { cwd: posix.dirname(file), file });
    return true;
  }

  private make(words: string[], place: Place): void {
    const cwd = pathOf(readOptions(words, /^(-C|--directory)$/).values[0] ?? '.', place.cwd);
    const given = readOptions(words, /^(-f|--(make)?file)$/).values;
    const paths = (given.length > 0 ? given : ['GNUmakefile', 'makefile', 'Makefile']).map((name) =>
      pathOf(name, cwd),
    );
    const [old, file = old] = (['accepted', 'present'] as const).map(
      (moment) => paths.filter((path) => this.stored.text(path, moment) !== undefined)[0],
    );
    const goals = readOptions(words.slice(1), /^(-[Cf]|--(directory|(make)?file))$/).operands.filter(
      (word) => !/=|^\d+$/.test(word),
    );
    if (goals.some(isNamedAsTest)) this.reach.runsTests = true;
    if (!file) return;
    const accepted = readMakefile(this.stored.text(old ?? file, 'accepted') ?? '');
    const present = readMakefile(this.stored.text(file, 'present') ?? '');
    const first = [...accepted.rules, ...present.rules]
      .flatMap(({ targets }) => targets)
      .find((target) => !/^\.|%/.test(target));
    const named = goals.length > 0 ? goals : [first ?? ''];
    const waiting = [...named];
    for (const target of waiting) {
      if (!this.isFirstVisit(`${file} ${target}`)) continue;
      const makefile = accepted.rules.some(({ targets }) => targets.includes(target)) ? accepted : present;
      const rules = makefile.rules.filter(({ targets }) => targets.includes(target));
      if (named.includes(target) && rules.length > 0) {
        this.reach.targets.add(target);
        if (makefile === present) this.reach.newTasks.push(`the target "${target}" of ${file}`);
      }
      waiting.push(...rules.flatMap(({ needs }) => needs));
      const recipe = rules
        .flatMap((rule) => rule.recipe)
        .map((line) =>
          expanded(line, makefile)
            .replace(/^[\s@+-]+/, '')
            .replaceAll('$$', '$'),
        );
      if (recipe.some(hasCheckCommand)) this.reach.targets.add(target);
      if (this.reach.targets.has(target) && makefile === accepted && !rules.some(builds)) {
        this.reach.settings.add(pathOf(target, cwd));
        for (const name of present.includes) {
          const included = pathOf(expanded(name, present), cwd);
          const known = this.reach.overrides.get(included) ?? [];
          this.reach.overrides.set(included, [...known, ...keysBearingOn(rules, accepted)]);
        }
      }
      for (const line of recipe) this.script(line, { cwd, file });
    }
  }
}

/** From the workspace's root. One outside it starts with `/` or `..`, and so matches no file. */
function pathOf(word: string, cwd: string): string {
  const path = word.startsWith('//') ? word.slice(2) : word.startsWith('/') ? word : posix.join(cwd, word);
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}
