// Hover, definitions, references, rename, links, the outline, colours and quick fixes.
import { CodeActionKind, LSPErrorCodes, ResponseError, type ServerCapabilities } from 'vscode-languageserver';
import type { Result } from '../../compiler/diagnostic';
import { hover } from '../navigation/hover';
import { MARKDOWN, PLAIN } from '../navigation/markup';
import { quickFixes } from '../navigation/quick-fixes';
import { definition, highlights, links, references } from '../navigation/references';
import { prepareRename, rename } from '../navigation/rename';
import { LEGEND, semanticTokens } from '../navigation/semantic-tokens';
import { flatten, symbols } from '../navigation/symbols';
import { type Session, warn } from '../session';

export function wireNavigation(session: Session): ServerCapabilities {
  const { connection, workspace, runs, shellcheck, client } = session;
  const able = client.textDocument;
  const markup = able?.hover?.contentFormat?.includes(MARKDOWN.kind) ? MARKDOWN : PLAIN;
  connection.onHover(({ textDocument: { uri }, position }) =>
    hover(workspace, uri, position, markup, (pipeline) => runs.reading(pipeline)),
  );
  connection.onDefinition(({ textDocument: { uri }, position }) => definition(workspace, uri, position));
  connection.onReferences(({ textDocument: { uri }, position, context }) =>
    references(workspace, uri, position, context?.includeDeclaration ?? true),
  );
  connection.onDocumentHighlight(({ textDocument: { uri }, position }) =>
    highlights(workspace, uri, position),
  );
  connection.onDocumentLinks(({ textDocument: { uri } }) => links(workspace, uri));
  connection.onDocumentSymbol(({ textDocument: { uri } }) => {
    const tree = symbols(workspace, uri);
    return !tree || able?.documentSymbol?.hierarchicalDocumentSymbolSupport ? tree : flatten(tree, uri);
  });
  connection.onPrepareRename(({ textDocument: { uri }, position }) =>
    prepareRename(workspace, uri, position),
  );
  connection.onRenameRequest(({ textDocument: { uri }, position, newName }) => {
    const renaming = orRefuse(rename(workspace, uri, position, newName));
    if (renaming?.note) warn(session, renaming.note);
    return renaming && { changes: renaming.changes };
  });
  connection.onCodeAction(({ textDocument: { uri }, range, context }) => {
    const wanted = context?.only?.some((kind) => kind === '' || kind === CodeActionKind.QuickFix) ?? true;
    return wanted ? quickFixes(workspace, uri, range, shellcheck) : null;
  });
  // The protocol allows null, which the library's type leaves out.
  connection.onRequest('textDocument/semanticTokens/full', ({ textDocument: { uri } }) =>
    semanticTokens(workspace, uri),
  );
  return {
    hoverProvider: true,
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    documentLinkProvider: {},
    documentSymbolProvider: { label: 'Pawl' },
    renameProvider: able?.rename?.prepareSupport ? { prepareProvider: true } : true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    semanticTokensProvider: { legend: LEGEND, full: true },
  };
}

/** An editor shows the message of a request that failed. */
function orRefuse<T>(result: Result<T> | null): T | null {
  if (result && !result.ok) throw new ResponseError(LSPErrorCodes.RequestFailed, result.message);
  return result?.value ?? null;
}
