// What can be written at the cursor, and how each editor is told of it.
import {
  type CompletionItem,
  type CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Span } from '../../compiler/files/source';
import { columnOf } from './scan';

export interface Suggestion {
  label: string;
  kind: CompletionItemKind;
  /** The text to replace, on the cursor's line. */
  span: Span;
  /** By default the label. Its later lines are indented from the start of the span. */
  text?: string;
  /** Whether `text` has a snippet's fields. */
  snippet?: true;
  /** What the typed text is matched against, by default the label. */
  filter?: string;
  detail?: string | undefined;
  /** Pawl's own documentation, in Markdown. */
  docs?: string | undefined;
  /** Documentation from the user's files, which is escaped. */
  quoted?: string | undefined;
  /** Whether to open the list again once this is accepted. */
  retrigger?: boolean;
}

/** A suggestion for a whole value, before it is quoted and placed. */
export interface Value extends Omit<Suggestion, 'span' | 'kind'> {
  kind?: CompletionItemKind;
}

export interface ClientSupport {
  snippets: boolean;
  markdown: boolean;
  /** Whether the editor has VS Code's command that opens the list again. */
  reopens: boolean;
}

const REOPEN = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export function escapeSnippet(text: string): string {
  return text.replace(/[$}\\]/g, '\\$&');
}

/** A snippet as plain text, with each field replaced by its placeholder. */
function fillSnippet(snippet: string): string {
  return snippet.replace(/\\(.)|\$\d|\$\{\d:((?:[^\\}]|\\.)*)\}/g, (_all, escaped, example = '') =>
    escaped ? escaped : example.replace(/\\(.)/g, '$1'),
  );
}

export function toItems(
  suggestions: Suggestion[],
  document: TextDocument,
  can: ClientSupport,
): CompletionItem[] {
  const width = String(suggestions.length).length;
  return suggestions.map((suggestion, index) => {
    const { label, kind, span, filter, detail, snippet, retrigger } = suggestion;
    const range = { start: document.positionAt(span.start), end: document.positionAt(span.end) };
    const asSnippet = snippet === true && can.snippets;
    const text = suggestion.text ?? label;
    const newText = indented(snippet && !asSnippet ? fillSnippet(text) : text, document, span, asSnippet);
    const item: CompletionItem = {
      label,
      kind,
      sortText: String(index).padStart(width, '0'),
      textEdit: { range, newText },
    };
    if (filter !== undefined) item.filterText = filter;
    if (detail) item.detail = detail;
    if (asSnippet) item.insertTextFormat = InsertTextFormat.Snippet;
    if (newText.includes('\n'))
      item.insertTextMode = asSnippet ? InsertTextMode.adjustIndentation : InsertTextMode.asIs;
    if (retrigger && can.reopens) item.command = REOPEN;
    const documentation = documentationOf(suggestion, can.markdown);
    if (documentation)
      item.documentation = can.markdown ? { kind: 'markdown', value: documentation } : documentation;
    return item;
  });
}

/** Editors give a snippet's later lines the indentation of its first, and leave plain text as it is. */
function indented(text: string, document: TextDocument, { start }: Span, asSnippet: boolean): string {
  if (!text.includes('\n')) return text;
  const whole = document.getText();
  const lead = whole.slice(start - columnOf(whole, start), start);
  const ending = !asSnippet && whole.includes('\r\n') ? '\r\n' : '\n';
  return text.replaceAll('\n', ending + ' '.repeat((asSnippet ? lead.trimStart() : lead).length));
}

function documentationOf({ docs, quoted }: Suggestion, markdown: boolean): string {
  const parts = markdown
    ? [docs, quoted?.replace(/[!-/:-@[-`{-~]/g, '\\$&')]
    : [docs?.replaceAll('`', ''), quoted];
  return parts.filter(Boolean).join('\n\n');
}
