import assert from 'node:assert/strict';
import { outputsIn } from '../../../runtime/runner/agent/reply-json';

describe("the outputs in an agent's reply", () => {
  const fields = { ready: { type: 'boolean' }, port: { type: 'number', default: 80 } };
  const cases = [
    ['another object follows', '{"ready": true}\nI set {"host": "a"}.', { ready: true }],
    ['another has one of its keys', '{"ready": true}\nI set {"port": 3000}', { ready: true }],
    ['another has its keys and more', '{"ready": true}\nIt logs {"ready": 1, "at": 2}.', { ready: true }],
    ['something else is broken', '{"ready": true}\nIt was {"host": ...} before.', { ready: true }],
    ['a draft comes first', '{"ready": true}, or rather {"ready": false}. Bye.', { ready: false }],
    ['a wrong value follows a draft', '{"ready": true}, or {"ready": "no"}. Bye.', { ready: 'no' }],
    [
      'it ends with a key too many',
      '{"ready": true}\n{"ready": false, "why": 1}\n```',
      { ready: false, why: 1 },
    ],
    ['it is broken after a draft', '{"ready": true}, or rather {"ready": fal', undefined],
    ['it is only inside a broken object', '{"a": {"ready": true}, oops}', undefined],
    ['none has its keys', '{"redy": true}', { redy: true }],
  ];
  for (const [when, reply, outputs] of cases)
    it(`are told apart when ${when}`, () => assert.deepEqual(outputsIn(reply, fields), outputs));
});
