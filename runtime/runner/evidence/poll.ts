import { count } from '../../../compiler/reporting/wording';
import type { ActOf, Job } from '../../core/actions';
import type { Checked } from '../runner';

interface Polling {
  check(job: Job): Promise<Checked | undefined>;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  now(): number;
}

/** A criterion's failed tries. */
interface Failures {
  amount: number;
  /** Which tests failed in the last of them. */
  tests: string | undefined;
}

/** Runs a check until its criteria pass, or it has no tries or time left. The last try decides for all of them. */
export async function poll(
  act: ActOf<'check'>,
  { check, sleep, now }: Polling,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const { attempts, delayMs, backoff } = act.retry;
  const deadline = now() + act.leftMs;
  let { job } = act;
  const failures = new Map<string, Failures>();
  for (let tries = 1; ; tries++) {
    const checked = await check(job);
    const failed = checked?.findings.filter(([, { verdict }]) => verdict === 'failed') ?? [];
    for (const [id, { tests, message }] of failed)
      failures.set(id, { amount: (failures.get(id)?.amount ?? 0) + 1, tests: tests && message });
    markFlaky(checked, failures);
    // Before the work, a failure is what is wanted.
    if (failed.length === 0 || act.first) return checked;
    const waitMs = Math.min(delayMs && delayMs * backoff ** (tries - 1), Number.MAX_SAFE_INTEGER);
    const leftMs = deadline - now() - waitMs;
    if (tries === attempts || leftMs <= 0) {
      for (const [, finding] of failed) {
        if (tries > 1) finding.message += ` The check was tried ${tries} times.`;
        if (tries < attempts) finding.message += ' Its group has no time left for another try.';
      }
      return checked;
    }
    if (leftMs < (job.timeoutMs ?? Number.POSITIVE_INFINITY)) job = { ...job, timeoutMs: Math.ceil(leftMs) };
    await sleep(waitMs, signal);
    if (signal.aborted) return undefined;
  }
}

function markFlaky(checked: Checked | undefined, failures: Map<string, Failures>): void {
  for (const [id, finding] of checked?.findings ?? []) {
    const { amount, tests } = failures.get(id) ?? {};
    if (!amount || finding.verdict !== 'passed') continue;
    const message = `It passed after ${count(amount, 'failed try', 'failed tries')} on the same files.${tests ? ` Before that: ${tests}` : ''}`;
    finding.cautions = [...(finding.cautions ?? []), { kind: 'flaky', message }];
  }
}
