// A stand-in for a streaming chat completions API, so that the example needs no network and no key.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

// The tool to call in each turn, given the results so far.
const TURNS = [
  () => ['ask_colleague', { question: 'What can we offer?' }],
  () => ['read_ticket', {}],
  ([offer, ticket]) => [
    'add_paragraph',
    { text: `You wrote: ${ticket}We are sorry, and can offer: ${offer}` },
  ],
];

function* chunks(messages) {
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  const [name, input] = TURNS[results.length]?.(results) ?? [];
  const call = {
    index: 0,
    id: `call_${results.length}`,
    function: { name, arguments: JSON.stringify(input) },
  };
  const said = name ? { tool_calls: [call] } : { content: 'The draft is in reply.txt.' };
  yield { choices: [{ delta: { role: 'assistant', ...said } }] };
  yield { choices: [{ delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }] };
  yield { choices: [], usage: { prompt_tokens: 80, completion_tokens: 20, total_tokens: 100 } };
}

/** Listens on loopback until the process ends, and gives the base URL. */
export function serve() {
  const server = createServer(async (request, response) => {
    response.setHeader('content-type', 'text/event-stream').setHeader('connection', 'close');
    for (const chunk of chunks((await json(request)).messages))
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end('data: [DONE]\n\n');
  });
  return new Promise((resolve) => {
    server.unref().listen(0, '127.0.0.1', () => resolve(`http://127.0.0.1:${server.address().port}/v1`));
  });
}
