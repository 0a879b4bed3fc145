// One document in one language server, edited as an editor would.
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ENV, scratch } from './measure.mjs';

// Pawl's own copy, and not whichever the peers have brought into this folder.
const fromRoot = createRequire(join(import.meta.dirname, '..', 'package.json'));
const { createProtocolConnection, TextDocumentSyncKind } = fromRoot('vscode-languageserver/node');

const PATIENCE_MS = 180_000;

export class Editing {
  #version = 1;
  #timer;
  #hear = () => {};

  /** An edit changes the line after `text`'s middle `anchor`. `settings` answers for the section "yaml". */
  constructor({ args, file, text, anchor, settings }) {
    const path = join(scratch(), file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    this.uri = pathToFileURL(path).href;
    this.lines = text.split('\n');
    this.line = this.lines.findIndex((line, i) => i >= this.lines.length / 2 && line.includes(anchor)) + 1;
    this.lines.splice(this.line, 0, '');
    this.child = spawn(process.execPath, [...args, '--stdio'], {
      env: ENV,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.connection = createProtocolConnection(this.child.stdout, this.child.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => this.#hear(params));
    this.connection.onRequest('workspace/configuration', ({ items }) =>
      items.map(({ section }) => (section === 'yaml' ? settings : {})),
    );
    this.connection.listen();
  }

  /** Fails unless the server finds the document clean. */
  async open() {
    const { capabilities } = await this.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: null,
      capabilities: { workspace: { configuration: true } },
      initializationOptions: {},
    });
    const sync = capabilities.textDocumentSync;
    this.incremental = (sync.change ?? sync) === TextDocumentSyncKind.Incremental;
    await this.connection.sendNotification('initialized', {});
    const textDocument = { uri: this.uri, languageId: 'yaml', version: 1, text: this.lines.join('\n') };
    this.connection.sendNotification('textDocument/didOpen', { textDocument });
    const [found] = await this.#published(() => true);
    if (found) throw new Error(`${this.uri} should be clean: ${found.message}`);
  }

  /** Writes a key that is unknown and new, and gives it. */
  edit() {
    const key = `typo${++this.#version}x`;
    const { line, lines, uri } = this;
    const range = { start: { line, character: 0 }, end: { line, character: lines[line].length } };
    lines[line] = `    ${key}: 1`;
    const change = this.incremental ? { range, text: lines[line] } : { text: lines.join('\n') };
    const params = { textDocument: { uri, version: this.#version }, contentChanges: [change] };
    // A server that has fallen far behind is ended with edits still unsent.
    this.connection.sendNotification('textDocument/didChange', params).catch(() => {});
    return key;
  }

  /** The milliseconds from one edit until the server names its mistake, on its line. */
  async timeEdit() {
    const started = performance.now();
    const key = this.edit();
    await this.#published((all) =>
      all.some(({ message, range }) => message.includes(key) && range.start.line === this.line),
    );
    return performance.now() - started;
  }

  close() {
    clearTimeout(this.#timer);
    this.connection.dispose();
    this.child.kill('SIGKILL');
  }

  #published(isAwaited) {
    return new Promise((resolve, reject) => {
      this.#timer = setTimeout(() => reject(new Error(`No diagnostics came for ${this.uri}.`)), PATIENCE_MS);
      this.#hear = ({ diagnostics }) => {
        if (!isAwaited(diagnostics)) return;
        clearTimeout(this.#timer);
        resolve(diagnostics);
      };
    });
  }
}
