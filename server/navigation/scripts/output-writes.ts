// Where a shell script names the outputs that it writes to `$PAWL_OUTPUT`, and where it may write others.
import type { Span } from '../../../compiler/files/source';
import { type SimpleCommand, scan, type Word } from '../../../compiler/shell/scan';
import { type Character, printedBy, textOf, UNKNOWN } from './printed';

export interface OutputWrites {
  names: (Span & { name: string })[];
  /** The offsets at which something is written whose names the script does not spell out. */
  unknown: number[];
}

const OPENERS = ['{', 'if', 'for', 'while', 'until', 'case'];
const CLOSERS = ['}', 'fi', 'done', 'esac'];
const RESERVED = [...OPENERS, ...CLOSERS, 'then', 'elif', 'else', 'do', '!'];
/** Commands that print nothing, and so write nothing in a group whose output is sent. */
const SILENT = /^(?:\[\[?|:|test|true|false|cd|set|export|local|read|exit|exec|break|continue|\w+=.*)$/s;
const TO_FILE = /^(?:1?>[>|&]?|&>>?)$/;

export function outputWrites(text: string): OutputWrites {
  if (!text.includes('PAWL_OUTPUT')) return { names: [], unknown: [] };
  const { commands, regions } = scan(text);
  const aliases = commands.flatMap(({ words }) =>
    words.flatMap((word) => /^(\w+)=\$\{?PAWL_OUTPUT\}?$/.exec(word.text)?.[1] ?? []),
  );
  const variable = new RegExp(
    `^\\$(?:env:)?\\{?(?:${['PAWL_OUTPUT', ...aliases].join('|')})(?::?[?-].*)?\\}?$`,
  );
  const isOutput = (word: Word): boolean => variable.test(word.text);
  const own = commands.filter(({ substituted }) => !substituted);
  const printed = sentCommands(own, isOutput).flatMap((command) => {
    const words = withoutReserved(command.words);
    const [program] = words;
    if (!program || SILENT.test(program.text)) return [];
    const unknown = [UNKNOWN, '\n'].map((each) => ({ text: each, at: program.start }));
    return printedBy({ ...command, words }, { text, commands, regions }) ?? unknown;
  });
  const writes = namesIn(printed);
  // A program that is handed the file may write anything to it.
  const handed = commands
    .filter(({ words }) => withoutReserved(words)[0]?.text !== 'tee')
    .flatMap(({ words }) =>
      words.filter(({ text }) => /PAWL_OUTPUT/.test(text) && !/^\w+=\$\{?\w+\}?$/.test(text)),
    );
  return {
    names: [...new Map(writes.names.map((each) => [each.start, each])).values()],
    unknown: [...writes.unknown, ...handed.map(({ start }) => start)],
  };
}

function reservedIn(words: Word[]): string[] {
  const first = words.findIndex(({ text }) => !RESERVED.includes(text));
  return words.slice(0, first < 0 ? words.length : first).map(({ text }) => text);
}

/** Nothing is left of the head of a `for` or a `case`, which is no command. */
function withoutReserved(words: Word[]): Word[] {
  const reserved = reservedIn(words);
  return reserved.includes('for') || reserved.includes('case') ? [] : words.slice(reserved.length);
}

/** The commands whose standard output reaches the file: by themselves, in a group, through `tee` or after `exec`. */
function sentCommands(commands: SimpleCommand[], isOutput: (word: Word) => boolean): SimpleCommand[] {
  const isTee = (command: SimpleCommand | undefined): boolean =>
    command?.words[0]?.text === 'tee' && command.words.some(isOutput);
  /** Undefined for a command that prints to wherever its group does. */
  const sends = commands.map((command, index): boolean | undefined => {
    const file = command.redirections.findLast(({ operator }) => TO_FILE.test(operator));
    if (isTee(command)) return commands[index - 1]?.next !== '|';
    if (file) return isOutput(file.target);
    return command.next === '|' ? isTee(commands[index + 1]) : undefined;
  });
  const groups: { opener: string; from: number }[] = [];
  const close = (end: number): void => {
    for (let index = groups.pop()?.from ?? end; index < end; index++) sends[index] ??= sends[end];
  };
  const patterns = new Set<SimpleCommand>();
  for (const [index, command] of commands.entries()) {
    for (const word of reservedIn(command.words)) {
      if (OPENERS.includes(word)) groups.push({ opener: word, from: index });
      else if (CLOSERS.includes(word)) close(index);
    }
    if (command.next === '(') groups.push({ opener: '(', from: index + 1 });
    else if (command.next === ')' && groups.at(-1)?.opener !== '(') patterns.add(command);
    // What follows a bracket is scanned as a command without words.
    else if (command.next === ')' && commands[index + 1]?.words.length === 0) close(index + 1);
    else if (command.next === ')') groups.pop();
  }
  let byDefault = false;
  return commands.filter((command, index) => {
    if (command.words.length === 1 && command.words[0]?.text === 'exec')
      byDefault = sends[index] ?? byDefault;
    return (sends[index] ?? byDefault) && !patterns.has(command);
  });
}

/** Reads the file's text as the runtime does: `name=value` lines, `name<<END` blocks, or a JSON object. */
function namesIn(characters: Character[]): OutputWrites {
  const text = textOf(characters);
  const writes: OutputWrites = { names: [], unknown: [] };
  const add = (index: number, name: string): void => {
    const [start = 0, last] = [characters[index]?.at, characters[index + name.length - 1]?.at];
    if (name.includes(UNKNOWN) || last !== start + name.length - 1) writes.unknown.push(start);
    else writes.names.push({ name, start, end: start + name.length });
  };
  let [blockEnd, depth]: [string | undefined, number] = [undefined, 0];
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    if (blockEnd !== undefined) {
      if (line === blockEnd) blockEnd = undefined;
    } else if (depth > 0 || line.trimStart().startsWith('{')) {
      for (const { 0: token, 1: key, index: at } of line.matchAll(
        /"([^"]*)"\s*:|"(?:\\.|[^"\\])*"|[{}]|^\0/g,
      )) {
        depth += Number(token === '{') - Number(token === '}');
        if (depth === 1 && key) add(index + at + 1, key);
        else if (depth === 1 && token === UNKNOWN) add(index, token);
      }
    } else {
      const [, space = '', name = '', end] = /^(\s*)(.*?)(?:=|<<(.*)|$)/.exec(line) ?? [];
      if (name) add(index + space.length, name);
      blockEnd = end;
    }
  }
  return writes;
}
