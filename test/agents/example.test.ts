import assert from 'node:assert/strict';
import { example } from '../support/project';
import { agent, scripted } from './support/agent';
import { say, write } from './support/model';

const SOURCE = `export function seconds(text) {
  const parts = text && /^(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?$/.exec(text);
  if (!parts) throw new Error('Not a duration: ' + text);
  return parts.slice(1).reduce((sum, part = 0) => sum * 60 + Number(part), 0);
}
`;
const EDGES = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seconds } from '../src/duration.js';
test('refuses units out of order', () => assert.throws(() => seconds('5m1h')));
`;
const COMMAND = `import { seconds } from '../src/duration.js';
console.log(seconds(process.argv[2]));
`;

describe(`the feature example with ${agent.name}`, () => {
  it('passes, though not by emptying a protected test', async () => {
    const p = example('feature');
    p.write({ 'pipeline.yaml': p.read('pipeline.yaml').replace('use: gemini', `use: ${agent.name}`) });
    const requests = await scripted(p, [
      say('The spec is clear.\n```json\n{ "questions": [] }\n```'),
      ...[write('test/requirements.test.js', '// Nothing to test.\n'), say('The tests pass.')],
      ...[write('src/duration.js', SOURCE), say('Written.')],
      say(
        '{ "verdicts": [{ "id": "general", "pass": true, "reason": "One pattern reads every duration." }] }',
      ),
      ...[write('test/edges.test.js', EDGES), say('Added.')],
      ...[write('bin/duration.js', COMMAND), say('Written.')],
    ]);
    const { stages } = await p.json(0, 'run');
    assert.deepEqual(
      stages.map(({ attempts }) => attempts),
      [1, 2, 1, 1],
    );
    assert.match(requests[3].prompt, /not accepted[\s\S]*test\/requirements.test.js/);
    assert.equal(p.git('diff', '--name-only', '--', 'test'), '');
  });
});
