import { existsSync } from 'node:fs';
import { attemptFolder } from '../core/render/attempt-folder';
import type { Hook } from '../progress';
import { hookLogFile, logFile } from '../store/layout';
import { Fold } from './fold';

export interface Log {
  /** Null for a hook's log, which holds every time that it ran. */
  stage: string | null;
  attempt: number | null;
  /** Null for the work's own output. */
  criterion: string | null;
  hook?: Hook;
  file: string;
}

/** The logs that exist, oldest first, with those of hooks around them. A command that printed nothing has none. */
export function listLogs(dir: string): Log[] {
  const ofHook = (hook: Hook): Log => ({
    stage: null,
    attempt: null,
    criterion: null,
    hook,
    file: hookLogFile(dir, hook),
  });
  const ofStages = new Fold(dir).state.attempts.flatMap(({ stage, number, position, gate }) => {
    const folder = attemptFolder(dir, stage, position);
    return [null, ...gate.map(({ id }) => id)].map((criterion) => ({
      stage,
      attempt: number,
      criterion,
      file: logFile(folder, criterion),
    }));
  });
  return [ofHook('setup'), ofHook('start'), ...ofStages, ofHook('waiting'), ofHook('stop')].filter(
    ({ file }) => existsSync(file),
  );
}
