// The ends of attempts' logs. Secrets were masked when those were written.
import { statSync } from 'node:fs';
import { attemptFolder } from '../../core/render/attempt-folder';
import { logFile } from '../../store/layout';
import { readBytes } from '../../system/read-bytes';
import type { TracedAttempt } from './attempts';

const TAIL_BYTES = 4096;
const ROOM = 1024 * 1024;

/** Attempts that did not pass come first, and the latest of each kind, until the room is used up. */
export function addLogs(dir: string, traced: TracedAttempt[]): void {
  const passed = ({ attempt }: TracedAttempt): number => Number(attempt.status === 'passed');
  let room = ROOM;
  for (const { attempt, position } of traced.toReversed().sort((a, b) => passed(a) - passed(b))) {
    if (room <= 0) return;
    const folder = attemptFolder(dir, attempt.stage, position);
    attempt.logs = [null, ...attempt.verdicts.map(({ id }) => id)]
      .map((criterion) => ({ criterion, text: tailOf(logFile(folder, criterion)) }))
      .filter(({ text }) => text.trim() !== '');
    for (const { text } of attempt.logs) room -= text.length;
  }
}

function tailOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  // A command that printed nothing has no log.
  if (!stats) return '';
  const start = Math.max(0, stats.size - TAIL_BYTES);
  const text = readBytes(file, TAIL_BYTES, start).toString();
  return start === 0 ? text : `…\n${text.slice(text.trimEnd().indexOf('\n') + 1)}`;
}
