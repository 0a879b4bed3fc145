import type { Span } from '../files/source';
import type { SimpleCommand } from './scan';

const SUCCEEDS = ['true', ':', 'echo', 'printf', '/bin/true', '/usr/bin/true', '/bin/echo'];
/** Setup commands, whose failure is not what a check is testing for. */
const PREPARES = ['cd', 'set', 'export'];
/** Words that change the flow of control, so that the script's exit code cannot be read off its lines. */
const CONTROL_FLOW = new Set(
  'if for while until case select function { [[ ! exec eval trap source . return'.split(' '),
);

/** The span of the command that makes a script exit 0. */
export interface SureSuccess extends Span {
  /** Whether it hides the failure of an earlier command. */
  hides: boolean;
}

export function sureSuccess(all: SimpleCommand[], stopsAtFailure: boolean): SureSuccess | undefined {
  const commands = all.filter(({ substituted }) => !substituted);
  if (commands.some(isTooComplex)) return undefined;
  let strict = stopsAtFailure;
  let found: SureSuccess | undefined;
  let failed = false;
  for (const chain of chainsOf(commands)) {
    const [first, ...flags] = chain[0]?.words.map(({ text }) => text) ?? [];
    const last = chain.at(-1);
    const [start, end] = [last?.words[0]?.start, last?.words.at(-1)?.end];
    if (chain.length > 1 && chain.some((command) => nameOf(command) === 'set')) return undefined;
    if (first === 'set') strict = strictAfter(flags, strict);
    const hides = !chain.every((command) => succeeds(command) || PREPARES.includes(nameOf(command)));
    const rescued = last && succeeds(last) && (!hides || chain.at(-2)?.next === '||');
    if (hides && !rescued && strict) return undefined;
    failed ||= hides;
    if (rescued && start !== undefined && end !== undefined) found = { start, end, hides: failed };
    else if (hides) found = undefined;
    if (first === 'exit') break;
  }
  // In "cd build && echo there", the "cd" is all that is checked.
  return found && (found.hides || !commands.some((command) => nameOf(command) === 'cd')) ? found : undefined;
}

function chainsOf(commands: SimpleCommand[]): SimpleCommand[][] {
  const chains: SimpleCommand[][] = [[]];
  for (const command of commands) {
    chains.at(-1)?.push(command);
    if (command.next === ';') chains.push([]);
  }
  return chains.filter((chain) => chain.length > 0);
}

function nameOf({ words }: SimpleCommand): string {
  return words[0]?.text ?? '';
}

function succeeds(command: SimpleCommand): boolean {
  const name = nameOf(command);
  return (
    !command.redirects && (SUCCEEDS.includes(name) || (name === 'exit' && command.words[1]?.text === '0'))
  );
}

function isTooComplex(command: SimpleCommand): boolean {
  const [name, texts] = [nameOf(command), command.words.map(({ text }) => text)];
  return (
    CONTROL_FLOW.has(name) ||
    ![';', '&&', '||', '|'].includes(command.next) ||
    (name === 'exit' && !succeeds(command)) ||
    // `set -u` and `${x:?}` end the script at an unset variable.
    (name === 'set' && texts.some((text) => text === 'nounset' || hasFlag(text, '-', 'u'))) ||
    texts.some((text) => /\$\{\w+:?\?/.test(text))
  );
}

function strictAfter(flags: string[], strict: boolean): boolean {
  if (flags.some((flag) => hasFlag(flag, '+', 'e'))) return false;
  return strict || flags.some((flag) => flag === 'errexit' || hasFlag(flag, '-', 'e'));
}

function hasFlag(word: string, sign: string, letter: string): boolean {
  return word.startsWith(sign) && word.includes(letter);
}
