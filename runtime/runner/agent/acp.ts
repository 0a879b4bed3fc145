// The Agent Client Protocol's SDK, in a bundle of its own so that only runs with agents load it.
import type { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const LONGEST_MESSAGE = 64 * 1024 * 1024;

export interface AcpHandlers {
  update(notification: acp.SessionNotification): void;
  permission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
  /** A notification that is not in the protocol. */
  extension?(method: unknown, params: unknown): void;
  /** Called for every line, and told whether it was a message of the protocol. */
  heard(line: string, understood: boolean): void;
}

export const { PROTOCOL_VERSION } = acp;

export function connect(stdin: Writable, stdout: Readable, handlers: AcpHandlers): acp.ClientConnection {
  const asked = new Set<unknown>();
  const writable = new WritableStream<acp.AnyMessage>({
    write(message) {
      if ('method' in message && 'id' in message) asked.add(message.id);
      stdin.write(`${JSON.stringify(message)}\n`);
    },
  });

  // The SDK prints what it cannot place, and may give a response before an update that came first. So it
  // is handed only requests, and responses to its own.
  async function* messages(): AsyncGenerator<acp.AnyMessage> {
    for await (const line of linesOf(stdout)) {
      const message = parse(line);
      const routed = typeof message?.method === 'string' ? 'id' in message : asked.delete(message?.id);
      handlers.heard(line, message !== undefined);
      if (routed) yield message as acp.AnyMessage;
      else if (message?.method === acp.methods.client.session.update) update(message.params, line);
      else if (message) handlers.extension?.(message.method, message.params);
    }
  }
  function update(params: unknown, line: string): void {
    try {
      handlers.update(params as acp.SessionNotification);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      handlers.heard(line, false);
    }
  }

  return acp
    .client({ name: 'pawl' })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => handlers.permission(params))
    .connect({ writable, readable: ReadableStream.from(messages()) });
}

/** Splits at the newline alone, since a message may hold U+2028. */
async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > LONGEST_MESSAGE)
      throw new RangeError('sent a message of more than 64 MiB. Have it write large data to a file.');
    yield* lines.filter((line) => line.trim() !== '');
  }
  if (rest.trim() !== '') yield rest;
}

function parse(line: string): { method?: unknown; id?: unknown; params?: unknown } | undefined {
  try {
    const message = JSON.parse(line);
    return message?.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}
