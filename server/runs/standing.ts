// How a run stands at this moment, for an editor that is about to tell of it or to act on it.
import { PawlError } from '../../runtime/errors';
import { follow, type LoadedRun } from '../../runtime/reading/detail';
import type { RunTarget, Standing } from '../protocol';
import { actionsOf, isRemote, targetOf } from './actions';
import { runLabel, withoutSymbol } from './labels';
import type { Listed } from './runs';

/** Reads the journal itself, since the watch of a run lags behind a command that has just ended. */
export function standingOf({ run: { dir, started } }: RunTarget): Standing | null {
  const run = readNow(dir);
  // A removed run's id can be used again.
  if (run?.summary.started !== started) return null;
  const { summary } = run;
  const commands = actionsOf(run).map(({ command }) => command);
  return { summary, label: withoutSymbol(runLabel(summary)), commands, ...run.lastTakenUp() };
}

function readNow(dir: string): LoadedRun | undefined {
  try {
    return follow(dir)();
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

/** The newest of the runs that have worked in a resting run's folder since it last did. */
export function supersederOf(run: LoadedRun, history: Listed[]): RunTarget | null {
  const { status, workspace } = run.summary;
  if (status === 'running' || isRemote(run)) return null;
  const newer = history
    .flatMap((listed) => (listed.kind === 'run' && !isRemote(listed.run) ? listed.run : []))
    .find(({ summary, lastWorked }) => summary.workspace === workspace && lastWorked > run.lastWorked);
  return newer ? targetOf(newer.summary) : null;
}
