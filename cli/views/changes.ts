// Changed files and patches, in colour.

import type { Change } from '../../runtime/summary';
import { dim, type Line, type Tone, toned } from '../terminal/line';

const LISTED_CHANGES = 20;
export const CHANGE_TONES: Record<Change['kind'], Tone> = {
  added: 'green',
  modified: 'yellow',
  deleted: 'red',
};

export function changeLines(changes: Change[]): Line[] {
  const lines = changes
    .slice(0, LISTED_CHANGES)
    .map(({ kind, path }): Line => [toned(CHANGE_TONES[kind], kind.padEnd(10)), path]);
  const more = changes.length - lines.length;
  return more > 0 ? [...lines, [dim(`and ${more} more`)]] : lines;
}

const PATCH_TONES: [start: RegExp, tone: Tone][] = [
  [/^(diff |\+\+\+ |--- )/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

export function patchLine(line: string): Line {
  const tone = PATCH_TONES.find(([start]) => start.test(line))?.[1];
  return [tone ? toned(tone, line) : line];
}
