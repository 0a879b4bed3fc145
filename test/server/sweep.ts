// Asks a server everything that it says it can answer, everywhere in a text.
import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';

/** Each capability's requests: about the whole document, or about a position. */
const REQUESTS = {
  textDocumentSync: {},
  codeLensProvider: { whole: ['codeLens'] },
  documentLinkProvider: { whole: ['documentLink'] },
  documentSymbolProvider: { whole: ['documentSymbol'] },
  semanticTokensProvider: { whole: ['semanticTokens/full'] },
  completionProvider: { at: ['completion'] },
  hoverProvider: { at: ['hover'] },
  definitionProvider: { at: ['definition'] },
  referencesProvider: { at: ['references'] },
  documentHighlightProvider: { at: ['documentHighlight'] },
  renameProvider: { at: ['prepareRename', 'rename'] },
  codeActionProvider: { at: ['codeAction'] },
};

/** LSP's code for a request that is understood and refused, as a rename may be. */
const REQUEST_FAILED = -32803;

function requestsOf(announced, kind) {
  return Object.keys(announced).flatMap(
    (name) => (REQUESTS[name] ?? assert.fail(`The sweep has no request for ${name}`))[kind] ?? [],
  );
}

/** Semantic tokens, which are sent as steps from one to the next, as ranges. */
function tokenRanges(data) {
  const ranges = [];
  for (let [at, line, character] = [0, 0, 0]; at < data.length; at += 5) {
    character = data[at] === 0 ? character + data[at + 1] : data[at + 1];
    line += data[at];
    ranges.push({ start: { line, character }, end: { line, character: character + data[at + 2] } });
  }
  return ranges;
}

/** Those of an answer that are in this document. */
function rangesIn(answer, uri, found = []) {
  if (typeof answer !== 'object' || answer === null) return found;
  if (answer.start && answer.end) found.push(answer);
  else if (Array.isArray(answer.data)) found.push(...tokenRanges(answer.data));
  else if (answer.changes) rangesIn(answer.changes[uri], uri, found);
  else if ((answer.targetUri ?? answer.textDocument?.uri ?? answer.uri ?? uri) !== uri)
    rangesIn(answer.originSelectionRange, uri, found);
  else for (const key in answer) rangesIn(answer[key], uri, found);
  return found;
}

/** Gives `seen` each request's name, offset and ranges, once those are known to be inside the text. */
export function sweep(server, text, seen) {
  const uri = server.open('pipeline.yaml', text);
  const document = TextDocument.create(uri, 'yaml', 1, text);
  const lines = text.split(/\r\n|\r|\n/);
  const isInside = ({ line, character }) =>
    character >= 0 &&
    character <= lines[line]?.length &&
    !/[\udc00-\udfff]/.test(lines[line].charAt(character));
  const order = (a, b) => a.line - b.line || a.character - b.character;

  function ask(name, offset, params) {
    try {
      const answer = server.ask(`textDocument/${name}`, params);
      if (answer instanceof Error) throw answer;
      const ranges = rangesIn(answer, uri);
      for (const { start, end } of ranges) {
        const holdsCursor =
          name !== 'completion' ||
          (start.line === end.line && order(start, params.position) <= 0 && order(params.position, end) <= 0);
        if (!isInside(start) || !isInside(end) || order(start, end) > 0 || !holdsCursor)
          assert.fail(`Bad range ${JSON.stringify({ start, end })}`);
      }
      seen(name, offset, ranges, document);
    } catch (error) {
      if (error.code === REQUEST_FAILED && /rename/i.test(name)) return;
      throw new Error(
        `${name} failed in ${JSON.stringify(`${text.slice(0, offset)}$0${text.slice(offset)}`)}`,
        {
          cause: error,
        },
      );
    }
  }

  const textDocument = { uri };
  for (const name of requestsOf(server.announced, 'whole')) ask(name, 0, { textDocument });
  const names = requestsOf(server.announced, 'at');
  const context = { triggerKind: 1, includeDeclaration: true, diagnostics: [] };
  for (let offset = 0; offset <= text.length; offset++) {
    if (/[\udc00-\udfff]/.test(text.charAt(offset)) || (text[offset - 1] === '\r' && text[offset] === '\n'))
      continue;
    const position = document.positionAt(offset);
    const params = {
      textDocument,
      position,
      range: { start: position, end: position },
      context,
      newName: 'other',
    };
    for (const name of names) ask(name, offset, params);
  }
}

export function allRequests({ announced }) {
  return [...requestsOf(announced, 'whole'), ...requestsOf(announced, 'at')];
}
