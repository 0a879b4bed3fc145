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
  /** The log of every time that the criterion was checked again. */
  recheck?: true;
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
  const ofStages: Log[] = new Fold(dir).state.attempts.flatMap(({ stage, number, position, gate }) => {
    const folder = attemptFolder(dir, stage, position);
    const log = (criterion: string | null, recheck = false): Log => ({
      stage,
      attempt: number,
      criterion,
      ...(recheck && { recheck }),
      file: logFile(folder, criterion, recheck),
    });
    return [log(null), ...gate.map(({ id }) => log(id)), ...gate.map(({ id }) => log(id, true))];
  });
  return [ofHook('setup'), ofHook('start'), ...ofStages, ofHook('waiting'), ofHook('stop')].filter(
    ({ file }) => existsSync(file),
  );
}
