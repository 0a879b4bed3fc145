// A model on loopback that gives its replies from a script, and keeps what it was asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const say = (text) => ({ text });
export const write = (path, content) => ({ tool: 'write', path, content });
export const shell = (command, cwd) => ({ tool: 'shell', command, cwd });
/** A command for which Codex does not ask to leave its sandbox. */
export const quietShell = (command) => ({ tool: 'shell', command, inSandbox: true });
export const delegate = (content) => ({ tool: 'delegate', content });
export const remove = (path) => ({ tool: 'remove', path });
/** The request fails with this status. */
export const fail = (status, error = { message: 'Try later.' }) => ({ status, error });
/** The request is never answered. */
export const SILENCE = {};

export class Model {
  /** Each has the `model` asked for, the `prompt` that is its last message, and its whole `history` as JSON. */
  requests = [];

  constructor(agent, script, dir) {
    this.server = createServer(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(404).end();
      const asked = agent.read(request.url, await json(request));
      // What an agent asks on the side, such as a title for the conversation, is no part of the script.
      const next = asked ? script[this.requests.push(asked) - 1] : say('Aside');
      if (next === SILENCE) return;
      const reply = next ?? fail(400, { message: 'The script has ended.' });
      if (reply.status) {
        response.writeHead(reply.status, { 'content-type': 'application/json' });
        return response.end(JSON.stringify({ type: 'error', error: reply.error }));
      }
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of agent.events(reply, `call_${this.requests.length}`, dir))
        response.write(
          event.type ? `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n` : `data: ${event}\n\n`,
        );
      response.end();
    });
  }

  async listen() {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${this.server.address().port}`;
  }
}
