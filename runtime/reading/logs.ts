import { existsSync } from 'node:fs';
import { attemptFolder } from '../core/folders';
import { logFile } from '../store/layout';
import { Fold } from './fold';

export interface Log {
  stage: string;
  attempt: number;
  /** Null for the work's own output. */
  criterion: string | null;
  file: string;
}

/** The logs that exist, oldest first. A command that printed nothing has none. */
export function listLogs(dir: string): Log[] {
  return new Fold(dir).state.attempts.flatMap(({ stage, number, position, gate }) => {
    const folder = attemptFolder(dir, stage, position);
    return [null, ...gate.map(({ id }) => id)]
      .map((criterion) => ({ stage, attempt: number, criterion, file: logFile(folder, criterion) }))
      .filter(({ file }) => existsSync(file));
  });
}
