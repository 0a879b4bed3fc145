import type { Checked } from '../acts/world';
import type { ActOf } from '../core/actions';
import type { Site } from '../executors/site';
import { checkCommand } from './run';

/** Runs a check's command, and reads its exit code or its report. */
export async function runCheck(
  site: Site,
  act: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const gather = act.report ? (await import('./tests/check')).checkTests : checkCommand;
  return gather(site, act, signal);
}
