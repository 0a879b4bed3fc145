// Makes text that Pawl did not write safe to show: it cannot drive a terminal or a CI runner.

/** Control characters other than tab, line separators, and bidirectional overrides. */
const UNSAFE = /(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the sequences to remove
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** The `##[` commands that Azure, TeamCity and GitHub obey anywhere in a line. */
const CI_MARKER = /#(?=#(?:vso|teamcity)?\[)/gi;

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Spells out every character that a terminal would act on, so that nothing is hidden either. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (character) => (character === '\n' ? '\\n' : unicodeEscape(character)));
}

/** Breaks up whatever in a whole line a CI runner would take for a command. */
export function withoutCiCommands(line: string): string {
  return line.replace(/^(\s*):(?=:)/, '$1: ').replace(CI_MARKER, '# ');
}

/** What a line of a program's output leaves on a screen: no colours, and the last state of a progress bar. */
export function visible(line: string): string {
  return (
    line
      .replace(ESCAPE, '')
      .split('\r')
      .findLast((part) => part !== '') ?? ''
  );
}

export function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/);
}

/** JSON that parses to the same value, and is as safe to show as any other line. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value, null, 2)
    .replace(UNSAFE, (character) => (character === '\n' ? character : unicodeEscape(character)))
    .replace(CI_MARKER, unicodeEscape);
}

/** A longer line is shown in pieces, so that output with no line ends cannot fill the memory. */
const LONGEST_LINE = 64 * 1024;

/** Turns a program's output, which comes in pieces of any size, into lines fit to show. */
export class LineSplitter {
  private rest = '';

  /** The lines that this text completes. */
  push(text: string): string[] {
    const lines = (this.rest + text).split('\n');
    this.rest = lines.pop() ?? '';
    return [...lines.map(visible), ...(this.rest.length > LONGEST_LINE ? this.flush() : [])];
  }

  /** The unfinished line, if there is one. */
  peek(): string[] {
    const line = visible(this.rest);
    return line === '' ? [] : [line];
  }

  flush(): string[] {
    const lines = this.peek();
    this.rest = '';
    return lines;
  }
}
