// The built server, spoken to over standard input and output as any editor would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { until } from '../support/pawl';

const SERVER = join(__dirname, '..', '..', 'dist', 'server.js');

class Client {
  published = [];
  /** What the server has asked to show to the user. */
  messages = [];
  /** The lenses as an editor would hold them: fetched on opening, then only when the server says so. */
  lenses = [];
  version = 1;

  constructor(scratch, env) {
    this.scratch = scratch;
    this.uri = pathToFileURL(scratch.path('pipeline.yaml')).href;
    this.child = spawn(process.execPath, [SERVER, '--stdio'], { env: { ...process.env, ...env } });
    this.connection = createProtocolConnection(this.child.stdout, this.child.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', (params) =>
      this.published.push(params),
    );
    this.connection.onNotification('window/showMessage', ({ message }) => this.messages.push(message));
    this.connection.onRequest('workspace/codeLens/refresh', async () => {
      if (!this.stopping) await this.fetchLenses();
    });
    this.connection.listen();
  }

  async start(initializationOptions) {
    const capabilities = { workspace: { codeLens: { refreshSupport: true } } };
    await this.ask('initialize', {
      processId: process.pid,
      rootUri: null,
      capabilities,
      initializationOptions: { listsPipelines: true, ...initializationOptions },
    });
    await this.tell('initialized', {});
    if (initializationOptions?.listsPipelines !== false)
      await this.tell('pawl/setPipelines', { uris: [this.uri] });
    const text = this.scratch.read('pipeline.yaml');
    await this.tell('textDocument/didOpen', {
      textDocument: { uri: this.uri, languageId: 'yaml', version: 1, text },
    });
    await this.fetchLenses();
  }

  ask(method, params) {
    return this.connection.sendRequest(method, params);
  }

  tell(method, params) {
    return this.connection.sendNotification(method, params);
  }

  edit(text) {
    const textDocument = { uri: this.uri, version: ++this.version };
    return this.tell('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
  }

  /** Opens another file, and gives its URI. */
  async open(name, text = this.scratch.read(name)) {
    const uri = pathToFileURL(this.scratch.path(name)).href;
    const languageId = name.endsWith('.md') ? 'markdown' : 'yaml';
    await this.tell('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
    return uri;
  }

  async diagnostics() {
    const isNow = ({ uri, version }) => uri === this.uri && version === this.version;
    return (await until(() => this.published.findLast(isNow))).diagnostics;
  }

  /** Those of the diagnostics that a document has now. Undefined if it was never sent any. */
  codes(uri = this.uri) {
    return this.published.findLast((each) => each.uri === uri)?.diagnostics.map(({ code }) => code);
  }

  async fetchLenses() {
    this.lenses = await this.ask('textDocument/codeLens', { textDocument: { uri: this.uri } });
  }

  /** The lenses on a line, counted from 1. */
  row(line) {
    const own = this.lenses.filter(({ range }) => range.start.line === line - 1);
    return own.map(({ command }) => command.title).join(' | ');
  }

  async shows(line, pattern) {
    await until(() => pattern.test(this.row(line))).catch(() => {
      throw new Error(`Line ${line} shows "${this.row(line)}", not ${pattern}`);
    });
  }

  async stop() {
    this.stopping = true;
    const exited = once(this.child, 'exit');
    await this.ask('shutdown');
    await this.tell('exit');
    await exited;
    this.connection.dispose();
  }
}

/** Returns a function that opens a folder's pipeline.yaml in a server, which ends with the test. */
export function useServer() {
  const clients = [];
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.stop())));
  return async (scratch, { options, env } = {}) => {
    const client = new Client(scratch, env);
    clients.push(client);
    await client.start(options);
    return client;
  };
}
