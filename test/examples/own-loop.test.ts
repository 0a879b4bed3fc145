import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { ANSWER, files, killAtEach, listen, loop, pauses } from './loops';

const BOUNDARIES = [
  ...['after-model 1', 'tool 1.1', 'tool 1.2', 'after-tools 1'],
  ...['after-model 2', 'tool 2.1', 'tool 2.2', 'after-tools 2'],
  'after-model 3',
];
const TOOLS = BOUNDARIES.filter((name) => name.startsWith('tool'));

describe('the own-loop example', () => {
  it('repeats no tool and no model call, though it is killed at each boundary', async () => {
    const { p: undisturbed } = await loop('own-loop');
    assert.equal((await undisturbed.json(3, 'run')).waiting[0].message, 'What is this release called?');
    await undisturbed.json(0, ...ANSWER);
    assert.equal(
      undisturbed.read('NOTES.md'),
      '# Juniper\n\n- Search finds words with accents\n- Exports keep their column order\n',
    );

    const { p, calls, run } = await loop('own-loop', BOUNDARIES);
    const { usage } = await killAtEach(p, run, BOUNDARIES, 'after-model 1');
    assert.deepEqual([p.trace, calls, usage.tokens], [TOOLS, [1, 2, 3], 300]);
    assert.equal(files(p), files(undisturbed));
  }).timeout(120_000);

  it('pauses at each boundary that the pipeline names', async () => {
    assert.deepEqual(await pauses(await loop('own-loop')), [
      'paused after 1 calls and 0 tools',
      'waiting after 1 calls and 0 tools',
      'paused after 1 calls and 2 tools',
      'paused after 2 calls and 2 tools',
      'paused after 2 calls and 4 tools',
      'paused after 3 calls and 4 tools',
      'passed after 3 calls and 4 tools',
    ]);
  });

  it('lets a question win over a pause, and then a cancel', async () => {
    const { p, run } = await loop('own-loop', ['after-model 1', 'tool 1.2']);
    const asking = p.json(3, ...run);
    await p.held('after-model 1');
    await p.json(0, 'pause');
    p.release('after-model 1');
    assert.equal((await asking).status, 'waiting');

    // The cancel ends the hold, so the loop comes to after-tools with both asked for.
    const { done } = p.start(...ANSWER, '--json');
    await p.held('tool 1.2');
    await p.json(0, 'pause');
    await p.pawl('cancel');
    assert.equal((await done).json.status, 'cancelled');
  });

  it("tells the model of its mistakes, and a person of the API's", async () => {
    const mistakes = [
      { name: 'rm', arguments: '{}' },
      { name: 'add_text', arguments: '{"text":' },
    ];
    let told = [];
    const url = await listen(async (request, response) => {
      told = (await json(request)).messages.slice(2).map(({ content }) => content);
      if (told.length > 0) return response.writeHead(429).end('Slow down');
      const message = { tool_calls: mistakes.map((call) => ({ id: call.name, function: call })) };
      response.end(JSON.stringify({ choices: [{ message }] }));
    });
    const { p } = await loop('own-loop');
    const { code, all } = await p.pawl('run', '-i', `url=${url}`);
    assert.deepEqual(told, [
      'There is no tool named rm.',
      'The arguments must be a JSON object with text in "text".',
    ]);
    assert.equal(code, 1);
    assert.match(all, /answered 429: Slow down/);
    assert.doesNotMatch(all, /\.mjs:\d/);
  });
});
