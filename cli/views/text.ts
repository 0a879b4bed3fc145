import { type Line, WRAP } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';

export function oneLine(text: string): string {
  return text.trim().replace(/\s*\n\s*/g, ' ');
}

export function prose(text: string): Line[] {
  return linesOf(text).map((line) => [WRAP, line]);
}
