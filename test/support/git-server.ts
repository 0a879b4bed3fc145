// A bare repository that real git serves on loopback, through a connection that a test can watch and spoil.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { folder } from './scratch';

export function bareRepository() {
  const bare = folder();
  bare.git('init', '-q', '--bare');
  return bare;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}

/**
 * `git daemon`. `mode` is `up`, `down` or `silent`. `received` and `sent` count bytes. `beforePush` may delay a push,
 * and `dropsAnswer` says whether to close its connection in place of the answer.
 */
export async function gitDaemon(bare = bareRepository()) {
  const remote = {
    bare,
    url: '',
    mode: 'up',
    received: 0,
    sent: 0,
    connections: 0,
    beforePush: null,
    dropsAnswer: null,
  };
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    remote.connections++;
    socket.on('error', () => {}).unref();
    if (remote.mode === 'down') return socket.destroy();
    if (remote.mode === 'silent') return;
    const flags = [
      '--inetd',
      '--export-all',
      '--enable=receive-pack',
      '--informative-errors',
      '--log-destination=none',
    ];
    const daemon = spawn('git', ['daemon', ...flags, bare.dir], { stdio: ['pipe', 'pipe', 'ignore'] });
    daemon.stdin.on('error', () => {});
    daemon.stdout.on('data', (bytes) => {
      remote.sent += bytes.length;
      if (bytes.includes('unpack ok') && remote.dropsAnswer?.()) socket.destroy();
      else socket.write(bytes);
    });
    daemon.on('close', () => socket.end());
    try {
      for await (const bytes of socket.iterator({ destroyOnReturn: false })) {
        remote.received += bytes.length;
        const [, ref] =
          /^\w{44} \w{40} (refs\/[^\0]+)\0/.exec(
            bytes.toString('latin1').replace(/^(\w{4}shallow \w+\n?)+/, ''),
          ) ?? [];
        if (ref) await remote.beforePush?.(ref);
        daemon.stdin.write(bytes);
      }
    } catch {
      // The client went away.
    }
    daemon.stdin.end();
  });
  remote.url = `git://127.0.0.1:${await listen(server)}${bare.dir}`;
  return remote;
}

/** `git http-backend`, for those who send this user and password. */
export async function gitOverHttp(credentials, bare = bareRepository()) {
  const authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
  const inherited = { ...process.env };
  const server = createHttpServer((request, response) => {
    if (request.headers.authorization !== authorization)
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    const [path, query = ''] = request.url.split('?');
    const env = {
      ...inherited,
      GIT_PROJECT_ROOT: bare.dir,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      PATH_INFO: path.replace('/repo', ''),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      REMOTE_USER: 'test',
      CONTENT_TYPE: request.headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => {}));
    const chunks = [];
    backend.stdout.on('data', (bytes) => chunks.push(bytes));
    backend.on('close', () => {
      const output = Buffer.concat(chunks);
      const end = output.indexOf('\r\n\r\n');
      const headers = output.toString('latin1', 0, end).split('\r\n');
      response.writeHead(200, [...headers.flatMap((line) => line.split(': ')), 'Connection', 'close']);
      response.end(output.subarray(end + 4));
    });
  });
  return { bare, authorization, url: `http://127.0.0.1:${await listen(server)}/repo` };
}

/** The content of every object in a repository, whether or not a ref leads to it. */
export function everyObject(bare) {
  const options = { cwd: bare.dir, encoding: 'latin1', maxBuffer: 2 ** 28 } as const;
  return execFileSync('git', ['cat-file', '--batch-all-objects', '--batch'], options);
}
