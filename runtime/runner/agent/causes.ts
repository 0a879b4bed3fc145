// What an agent's error says has gone wrong. It reads only errors, and never what an agent says in its work.
import { messageOf } from '../../errors';

/** The first two pass with time, and a person must mend the others. */
export type Cause = 'limit' | 'outage' | 'billing' | 'login' | 'account';

const AUTH_REQUIRED = -32000;

/** The first that matches wins: an empty account is also answered with 429, and a limit's advice may name an API key. */
const WORDING: [Cause, RegExp][] = [
  ['billing', /billing.error|insufficient.(quota|credit|balance|funds)|credit balance|payment required/i],
  [
    'limit',
    /\b429\b|rate.?limit|too many requests|quota|resource.exhausted|usage.?limit|(hit|reached) your (\w+ )?limit|(hour|daily|weekly|session) limit/i,
  ],
  ['login', /\b401\b|unauthori[sz]ed|api.?key|authenticat/i],
  [
    'outage',
    /(status|error|http|code)\W{1,4}(50[0234]|529)\b|overloaded|server.?error|(service|temporarily).unavailable|bad gateway|gateway time|high demand|(at|no) capacity|connection error|fetch failed|stream disconnected|request timed out|\bE(CONNRESET|CONNREFUSED|TIMEDOUT|NOTFOUND|AI_AGAIN)\b/i,
  ],
];

/** Undefined for an error that is a failure of the work. */
export function causeOf(error: unknown): Cause | undefined {
  const { code = 0 } = error as { code?: number };
  const said = saidIn(error);
  const worded = WORDING.find(([, pattern]) => pattern.test(said))?.[0];
  if (worded) return worded;
  // Gemini gives the status of its model's answer as the code.
  if (code === 429) return 'limit';
  if (code === 402) return 'billing';
  if (code === 401 || code === AUTH_REQUIRED) return 'login';
  return code >= 500 && code < 600 ? 'outage' : undefined;
}

export function saidIn(error: unknown): string {
  const { data } = error as { data?: unknown };
  return [messageOf(error), data && JSON.stringify(data)].filter(Boolean).join(' ');
}
