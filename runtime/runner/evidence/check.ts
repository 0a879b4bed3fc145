import type { ActOf } from '../../core/actions';
import type { Checked } from '../../owner/acts/world';
import type { Site } from '../commands';
import { checkCommand } from './exit-code';

/** Runs a check's command, and reads its exit code or its report. */
export async function runCheck(
  site: Site,
  act: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const gather = act.report ? (await import('./tests/run-tests')).checkTests : checkCommand;
  return gather(site, act, signal);
}
