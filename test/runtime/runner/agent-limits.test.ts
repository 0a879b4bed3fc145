import assert from 'node:assert/strict';
import { causeOf } from '../../../runtime/runner/agent/causes';
import { limitEnd } from '../../../runtime/runner/agent/limit-end';

describe("the end of an agent's limit", () => {
  const now = Date.parse('2026-03-07T22:00:00Z');
  const ends = {
    "You've hit your limit, resets 4am (UTC)": '2026-03-08T04:00:00Z',
    'resets 11:30pm (UTC)': '2026-03-07T23:30:00Z',
    'resets 12am (Asia/Kolkata)': '2026-03-08T18:30:00Z',
    // The clocks go forward there in between.
    'resets 4am (America/New_York)': '2026-03-08T08:00:00Z',
    'resets Jan 5, 3pm (Europe/Berlin)': '2027-01-05T14:00:00Z',
    'Try again at Mar 9th, 2026 3:45 PM UTC.': '2026-03-09T15:45:00Z',
    'Try again at 3:45 PM on a new plan': new Date(
      2026,
      2,
      new Date(now).getDate() + (new Date(now).getHours() >= 16 ? 1 : 0),
      15,
      45,
    ).toISOString(),
    'You will regain access on 2026-04-01 at 00:00 UTC.': '2026-04-01T00:00:00Z',
    'try again in 2h 5m': '2026-03-08T00:05:00Z',
    'Try again in 1 day, 2 hours and 3 minutes.': '2026-03-09T00:03:00Z',
    'Your quota will reset after 1h2m3s.': '2026-03-07T23:02:03Z',
    'Please try again in 250ms.': '2026-03-07T22:00:00.250Z',
    '{"retryDelay":"34.5s"}': '2026-03-07T22:00:34.500Z',
    '{"retry-after":"90"}': '2026-03-07T22:01:30Z',
    'Retry-After: Sun, 08 Mar 2026 01:00:00 GMT': '2026-03-08T01:00:00Z',
    'usage limit reached|1772935200': '2026-03-08T02:00:00Z',
    '{"resets_at":"2026-03-08T03:00:00+01:00"}': '2026-03-08T02:00:00Z',
  };
  for (const [text, end] of Object.entries(ends))
    it(`is read from: ${text}`, () => assert.equal(limitEnd(text, now), Date.parse(end)));

  for (const text of [
    'Try again later.',
    'resets 10pm (UTC)',
    'resets 4am (Nowhere)',
    'again 3 times',
    'resets_at: 1000000000',
  ])
    it(`is not known from: ${text}`, () => assert.equal(limitEnd(text, now), undefined));
});

describe("the cause of an agent's error", () => {
  const causes = [
    ['limit', "Internal error: You've hit your limit, resets 4am (UTC)"],
    ['limit', 'You exceeded your current quota, please check your plan and billing details. Retry in 3s.'],
    ['limit', 'Usage limit reached. Use an API key to go on.'],
    ['outage', 'API Error: 529 Overloaded'],
    ['outage', 'Something broke.', 503],
    ['outage', 'connect ECONNREFUSED 127.0.0.1:9'],
    ['billing', 'Credit balance is too low'],
    ['billing', '429 insufficient_quota'],
    ['login', 'Log in first.', -32000],
    [undefined, 'Internal error: the prompt is too long, at 500 tokens over the limit'],
  ];
  for (const [cause, message, code = -32603] of causes)
    it(`is ${cause ?? 'the work'} for: ${message}`, () =>
      assert.equal(causeOf(Object.assign(new Error(message), { code })), cause));
});
