// Tells, where a script's line was joined to the next, whether that was meant to be one command.
import { scan } from './scan';

export type LineEnd =
  /** The next line is plainly a command of its own. */
  | 'separate'
  /** A comment or a here-document needs its line to end. */
  | 'comment'
  | 'document'
  /** Before a space, a backslash makes that space part of the next word. */
  | 'backslash'
  /** The next line could be a command, or more arguments. */
  | 'unclear'
  /** The same, after a command that is known to take such words. */
  | 'operand'
  /** The next line goes on with the command, and would need a backslash. */
  | 'continued'
  /** After `&&` or `then`, a space and a line break mean the same. */
  | 'either'
  | 'quoted';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Names that are far more often a command than an argument. */
const PROGRAMS =
  words(`cd echo printf export set unset source . exit test [ [[ ! if for while until case trap true false
  sleep wait cat ls cp mv rm mkdir touch chmod ln grep sed awk diff cmp find tar unzip curl wget jq git gh sudo bash sh
  make cmake ctest ninja gcc npm npx pnpm yarn bun node deno tsc eslint prettier biome jest vitest mocha python python3
  pip pip3 uv poetry pytest ruff mypy black flake8 tox cargo rustup go gofmt golangci-lint mvn gradle java dotnet bundle
  ruby rake rspec php composer mix swift docker podman kubectl helm terraform aws gcloud apt apt-get apk brew pawl`);
const CLOSERS = words('then do else elif fi done esac }');
const OPENERS = words('if then do else elif while until { !');
/** These run the command that follows their options. */
const WRAPPERS =
  /^(?:sudo|env|time|timeout|nice|nohup|exec|xargs|xvfb-run|npx|bunx|uvx|cross-env|(?:uv|poetry|pipenv|pdm|hatch|conda|coverage) run|(?:bundle|pnpm|npm|yarn) exec)(?: -\S+| \w+=\S*| \d\w*)*(?: |$)/;
/** These take a command, a package or a script after arguments that cannot be counted. */
const TAKES_COMMAND =
  /^(?:(?:docker|podman|docker-compose|kubectl)(?: \S+)*? (?:run|exec)|ssh|nix|nix-shell)(?: |$)/;
const WRAPPER_SCRIPT = /^(?:(?:ba)?sh )?\S*(?:with|wrap|retry|exec|wait-for)[^/ ]*(?: |$)/;
const TAKES_PACKAGES = /^(?:\S+ ){1,4}?(?:install|add|remove|uninstall|require)(?: |$)/;
const TAKES_SCRIPTS = /^(?:shellcheck|shfmt|chmod|cp|mv|rm|cat|git add)(?: |$)|^(?:ba)?sh(?: -\S+)*$/;
/** These have all the arguments that they can use. */
const COMPLETE =
  /^(?:(?:cd|sleep|exit|source|\.) \S+|set(?: [-+]\w+| pipefail)+|true|false|fi|done|esac|\}|\[.* \]\]?|npm ci)$/;
const INSTALLS_A_PROJECT =
  /^(?:npm|pnpm|yarn|bun|bundle|poetry|composer|make) install(?: --\S+)*$| (?:-[re] \S+|\.\S*)$/;
const SCRIPT = /^(?:[\w./-]+\.(?:sh|bash)|\.\/(?:gradlew|mvnw|configure)|(?:\S*\/)?\.?bin\/[\w-]+)$/;
/** A word that is no package's name. */
const ARGUMENT = /^(?:-\w|["'.]|(?:tests?|run|build|check|ci)\b)/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export function startsACommand(line: string): boolean {
  const [first = ''] = line.split(' ');
  return (PROGRAMS.has(first) && !['.', 'test', 'true', 'false'].includes(line)) || SCRIPT.test(first);
}

/** `before` is the script since its last line that ended a command. `indented` is whether `line` starts further right. */
export function lineEnd(before: string, line: string, indented: boolean): LineEnd {
  // The probe shows what the end of the line is inside of.
  const { commands, regions } = scan(`${before} \0`);
  const inside = regions.find(({ end }) => end > before.length + 1);
  if (inside?.quoting === 'inert' && before[inside.start] === '#') return 'comment';
  if (inside?.quoting !== 'single' && /(?<!\\)(?:\\\\)*\\$/.test(before)) return 'backslash';
  const last = commands.at(-1)?.words ?? [];
  if (inside || last.at(-1)?.text !== '\0') return /[<>]$/.test(before) && !inside ? 'continued' : 'quoted';
  if (/(?<!<)<<-? ?(?:\w+|'\w+'|"\w+")(?: *[>|][^'"]*)?$/.test(before)) return 'document';
  const command = last.slice(0, -1).map(({ text }) => text.replace(/\s/g, '_'));
  while (OPENERS.has(command[0] ?? '')) command.shift();
  if (command.length === 0 && commands.at(-2)?.next === ')' && !/\(\)$|(?:\bin|;;|^) *[^ (]+\)$/.test(before))
    return /^[|&<>;)\d]/.test(line) ? 'continued' : 'separate';
  if (command.length === 0 || (command[0] === 'case' && command.at(-1) === 'in')) return 'either';
  if (line.startsWith('#')) return 'either';
  const [first = '', ...rest] = line.split(/[\s;]+/);
  if (CLOSERS.has(first)) return 'separate';
  if (indented || !/^(?:[A-Za-z_./~[!]|\$\w+\/)/.test(first)) return 'continued';
  if (command[0] === 'echo' && /["']$/.test(before)) return 'separate';
  return afterCommand(withoutWrappers(command), first, rest);
}

function withoutWrappers(command: string[]): string {
  let text = command.join(' ');
  for (let last = ''; last !== text; ) {
    last = text;
    text = text.replace(/^(?:\w+=\S*(?: |$))+/, '').replace(WRAPPERS, '');
  }
  return text;
}

/** Judges a line that starts with the word `first`, after the command so far. */
function afterCommand(command: string, first: string, rest: string[]): LineEnd {
  const [program] = command.split(' ');
  // "A=1" may be set for the command on the next line, but these would not see it.
  if (command === '')
    return /^(?:echo|printf|test|\[+|if|for|while|cd)$/.test(first) ? 'separate' : 'continued';
  if (COMPLETE.test(command)) return 'separate';
  if (/ --$| -exec$|^(?:\S+ -m|\S+ run|for \S+ in.*)$/.test(command) && first !== program) return 'continued';
  if (ASSIGNMENT.test(first) && startsACommand(rest.join(' ')) && !TAKES_COMMAND.test(command))
    return 'separate';
  if (ASSIGNMENT.test(first))
    return PROGRAMS.has(rest[0] ?? '') || first.includes('$(') ? 'unclear' : 'continued';
  if (first === program) return 'separate';
  if (program === 'export') return 'separate';
  if (TAKES_COMMAND.test(command) || (WRAPPER_SCRIPT.test(command) && PROGRAMS.has(first))) return 'operand';
  if (SCRIPT.test(first))
    return TAKES_SCRIPTS.test(command) && !command.includes(first.replace('./', '')) ? 'operand' : 'separate';
  if (TAKES_PACKAGES.test(command) && !INSTALLS_A_PROJECT.test(command))
    return PROGRAMS.has(first) && rest.some((word) => ARGUMENT.test(word)) ? 'separate' : 'operand';
  if (!PROGRAMS.has(first)) return /^[A-Za-z][\w-]*$|^\.\//.test(first) ? 'unclear' : 'continued';
  // As in "docker build" before ".", "cargo" before "test", and "--target" before "node".
  if (first === '.')
    return rest.some((word) => /^[^-&|]/.test(word)) && !/^[&|]/.test(rest[0] ?? '')
      ? 'separate'
      : 'continued';
  if (first === 'test' && !/^(?:-[a-z]$|["$!])/.test(rest[0] ?? '')) return 'unclear';
  return rest.length === 0 && / --[\w-]+$/.test(command) ? 'unclear' : 'separate';
}
