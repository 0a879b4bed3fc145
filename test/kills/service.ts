// A payment service on the loopback interface, which honours Idempotency-Key.
import { once } from 'node:events';
import { createServer } from 'node:http';

export async function startService() {
  const charges: unknown[] = [];
  const server = createServer((request, response) => {
    const key = request.headers['idempotency-key'];
    if (!key || !charges.includes(key)) charges.push(key);
    response.end(`id=charge-${charges.lastIndexOf(key) + 1}\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: String(server.address().port),
    charges,
    close() {
      server.close().closeAllConnections();
    },
  };
}
