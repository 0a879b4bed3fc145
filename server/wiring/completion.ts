// Connects completion. VS Code opens no list by itself inside a string, which is most of YAML, hence the triggers.
import { join } from 'node:path';
import type { ServerCapabilities } from 'vscode-languageserver';
import { complete, completePrompt } from '../completion/complete';
import { type ListFolder, toItems } from '../completion/request';
import { entriesOf, statOf } from '../disk-watch';
import { fileOf } from '../pipeline';
import { onRequest, type Session } from '../session';

export function wireCompletion(session: Session): ServerCapabilities {
  const { connection, workspace, client, hasCommands } = session;
  onRequest(session, 'pawl/isPipeline', ({ uri }) => workspace.pipeline(uri) !== undefined);
  const { snippetSupport = false, documentationFormat } =
    client.textDocument?.completion?.completionItem ?? {};
  const markdown = documentationFormat?.includes('markdown') ?? false;
  connection.onCompletion(({ textDocument: { uri }, position, context }) => {
    const file = fileOf(uri);
    const document = workspace.document(file);
    if (!document) return null;
    const [text, cursor] = [document.getText(), document.offsetAt(position)];
    if (!shouldTrigger(context?.triggerCharacter, text, cursor)) return null;
    const pipeline = workspace.pipeline(uri);
    const suggestions = pipeline
      ? complete(pipeline, text, cursor, listFolder)
      : completePrompt(workspace.readersOf(file), file, text, cursor);
    if (suggestions.length === 0) return null;
    // A duration's units follow its digits, so the editor must ask again as those are typed.
    const isIncomplete = suggestions.some(({ label }) => /^[\d.]+ms$/.test(label));
    const items = toItems(suggestions, document, {
      snippets: snippetSupport,
      markdown,
      reopens: hasCommands,
    });
    return { isIncomplete, items };
  });
  return { completionProvider: { triggerCharacters: TRIGGERS } };
}

const listFolder: ListFolder = (folder) =>
  entriesOf(folder).map((entry) => ({
    name: entry.name,
    isFolder: (entry.isSymbolicLink() ? statOf(join(folder, entry.name)) : entry)?.isDirectory() ?? false,
  }));

const TRIGGERS = [' ', '.', '/', '[', '{', '(', '"', "'", '!', '*'];

/** A space is also typed to indent and between words, where a list would be in the way. */
function shouldTrigger(trigger: string | undefined, text: string, cursor: number): boolean {
  return trigger !== ' ' || /(?:[-:,[{(&|=<>+?]|\bin) $/.test(text.slice(Math.max(0, cursor - 4), cursor));
}
