import { type Line, type Tone, toned } from '../terminal/line';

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
