// The whole server in this process, with its handlers called directly.
import { pathToFileURL } from 'node:url';
import { createConnection } from 'vscode-languageserver';
import { serve } from '../../server/serve';

export const RICH = {
  textDocument: {
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['markdown'] } },
    hover: { contentFormat: ['markdown'] },
    rename: { prepareSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
  },
};

export function startServer(scratch, capabilities = RICH) {
  const handlers = new Map();
  const keep = (type, handler) => {
    handlers.set(type.method ?? type, handler);
    return { dispose() {} };
  };
  const drop = async () => {};
  const wire = {
    onRequest: keep,
    onNotification: keep,
    sendRequest: drop,
    sendNotification: drop,
    listen() {},
  };
  serve(createConnection(() => wire, { initialize() {} }));
  const ask = (method, params) => handlers.get(method)(params, { isCancellationRequested: false });
  const uriOf = (name) => pathToFileURL(scratch.path(name)).href;
  const initialized = ask('initialize', {
    processId: null,
    rootUri: null,
    capabilities,
    initializationOptions: { listsPipelines: true },
  });
  ask('pawl/setPipelines', { uris: [uriOf('pipeline.yaml')] });
  const opened = new Set();
  return {
    initialized,
    ask,
    /** Opens a file with this text, and gives its URI. */
    open(name, text) {
      const uri = uriOf(name);
      opened.add(uri);
      ask('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 1, text } });
      return uri;
    },
    stop() {
      ask('pawl/setPipelines', { uris: [] });
      for (const uri of opened) ask('textDocument/didClose', { textDocument: { uri } });
    },
  };
}
