// Stands in for a model, on loopback. Its reply depends only on the messages that it is sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function reply(messages) {
  const [name, changes, added] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  if (name === undefined)
    return calls(['ask_person', { question: 'What is this release called?' }], ['read_changes', {}]);
  if (added === undefined)
    return calls(
      ['add_text', { text: `# ${name}\n` }],
      ['add_text', { text: changes.trim().replace(/^/gm, '- ') }],
    );
  return { role: 'assistant', content: 'The notes are in NOTES.md.' };
}

function calls(...list) {
  const tool_calls = list.map(([name, values], index) => ({
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(values) },
  }));
  return { role: 'assistant', content: null, tool_calls };
}

/** Gives the base URL. The server does not keep the process alive. */
export async function serve() {
  const server = createServer(async (request, response) => {
    const { messages } = await json(request);
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' });
    response.end(JSON.stringify({ choices: [{ message: reply(messages) }], usage: { total_tokens: 100 } }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}
