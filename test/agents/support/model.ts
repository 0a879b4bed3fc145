// A model on loopback that gives its replies from a script, and keeps what it was asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const say = (text) => ({ text });
export const write = (path, content) => ({ tool: 'write', path, content });
export const shell = (command, cwd) => ({ tool: 'shell', command, cwd });
export const delegate = (content) => ({ tool: 'delegate', content });
/** The request is never answered. */
export const SILENCE = {};

export class Model {
  /** Each has the `model` asked for, the `prompt` that is its last message, and its whole `history` as JSON. */
  requests = [];

  constructor(agent, script) {
    this.server = createServer(async (request, response) => {
      const asked = agent.read(request.url, await json(request));
      // What an agent asks on the side, such as a title for the conversation, is no part of the script.
      const reply = asked ? script[this.requests.push(asked) - 1] : say('Aside');
      if (reply === SILENCE) return;
      if (!reply) return response.writeHead(400).end('{"error":{"message":"The script has ended."}}');
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of agent.events(reply, `call_${this.requests.length}`))
        response.write(`data: ${event}\n\n`);
      response.end();
    });
  }

  async listen() {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${this.server.address().port}`;
  }
}
