import type { ActOf } from '../core/actions';
import type { Checked, World } from './world';

/** Runs a check until its criteria pass or it has no tries left. The last try decides for all of them. */
export async function poll(
  act: ActOf<'check'>,
  world: Pick<World, 'check' | 'sleep'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const { attempts, delayMs, backoff } = act.retry;
  for (let tries = 1; ; tries++) {
    const checked = await world.check(act, signal);
    if (!checked?.findings.some(([, { verdict }]) => verdict === 'failed')) return checked;
    if (tries === attempts) {
      for (const [, finding] of tries > 1 ? checked.findings : [])
        if (finding.verdict === 'failed') finding.message += ` It was tried ${tries} times.`;
      return checked;
    }
    await world.sleep(Math.min(delayMs && delayMs * backoff ** (tries - 1), Number.MAX_SAFE_INTEGER), signal);
    if (signal.aborted) return undefined;
  }
}
