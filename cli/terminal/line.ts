// Views return lines made of spans, and only `render` turns them into text. It escapes the control characters of
// every span, so no view can forget to.
import { escapeControls, withoutCiCommands } from './safe-text';

const TONES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Tone = keyof typeof TONES;
export type Span = string | { text: string; tone: Tone };

/** On a terminal, what follows this mark wraps at words, and its later rows start under it. */
export const WRAP: Span = { text: '', tone: 'dim' };

export type Line = Span[];

export const toned = (tone: Tone, text: string): Span => ({ text, tone });
export const bold = (text: string): Span => toned('bold', text);
export const dim = (text: string): Span => toned('dim', text);

export function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}

export function indent(lines: Line[]): Line[] {
  return lines.map((line) => (line.length === 0 ? line : ['  ', ...line]));
}

/** Joins the groups that have lines, with a blank line between them. */
export function paragraphs(...groups: Line[][]): Line[] {
  return groups.filter((group) => group.length > 0).flatMap((group, i) => (i === 0 ? group : [[], ...group]));
}

export function render(line: Line, colour: boolean): string {
  const plain = line.map((span) => escapeControls(textOf(span))).join('');
  const safe = withoutCiCommands(plain);
  if (!colour || safe !== plain) return safe;
  return line
    .map((span) => {
      if (typeof span === 'string' || span.text === '') return escapeControls(textOf(span));
      const [on, off] = TONES[span.tone];
      return `\x1b[${on}m${escapeControls(span.text)}\x1b[${off}m`;
    })
    .join('');
}
