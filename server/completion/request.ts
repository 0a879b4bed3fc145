// A completion request, and the helpers that all kinds of suggestion share.
import {
  type CompletionItem,
  type CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Model } from '../../compiler/compile';
import type { Declaration } from '../../compiler/emit/draft';
import { applyEdits, type Span } from '../../compiler/files/source';
import { itemSchema, PIPELINE, type Schema, valueSchema } from '../../compiler/shape/schema';
import { child, items, type Node } from '../../compiler/yaml/tree';
import { analyse, type Pipeline } from '../pipeline';
import type { Scan, Step } from './cursor';
import { columnOf } from './scan';

export type ListFolder = (folder: string) => { name: string; isFolder: boolean }[];

export interface Request extends Scan {
  pipeline: Pipeline;
  text: string;
  cursor: number;
  list: ListFolder;
  /** The word at the cursor, inside its quotes. */
  span: Span;
  /** The part of it before the cursor. */
  typed: string;
}

/** The last repaired model, cached since every position in one word repairs to the same text. */
let last: { pipeline: Pipeline; repaired: string; model: Model } | undefined;

export function schemaAt(path: Step[]): Schema | undefined {
  let schema: Schema | undefined = PIPELINE;
  for (const step of path)
    schema = schema && (typeof step === 'number' ? itemSchema(schema) : valueSchema(schema, step));
  return schema;
}

/** The pipeline as it would be with other text in one of its files. */
export function modelWith(
  { uri, file, read }: Pipeline,
  changed: (path: string) => string | undefined,
): Model {
  return analyse(uri, file, (path) => changed(path) ?? read(path)).model;
}

/** The model of the pipeline with its half-typed parts repaired, and `instead` at the cursor. */
export function repairedModel({ pipeline, text, caret, repairs }: Request, instead: string): Model {
  const edits = [{ ...caret.token, text: instead }, ...repairs].sort((a, b) => a.start - b.start);
  const repaired = applyEdits(text, edits);
  if (last?.pipeline !== pipeline || last.repaired !== repaired) {
    const model = modelWith(pipeline, (path) => (path === pipeline.file ? repaired : undefined));
    last = { pipeline, repaired, model };
  }
  return last.model;
}

/** The pipeline's model. It is compiled again, repaired, only if the text does not parse. */
export function modelOf(request: Request): Model {
  const { pipeline, caret } = request;
  if (pipeline.model.files[0]?.shaped) return pipeline.model;
  return repairedModel(request, caret.role === 'key' || caret.frame.flow ? 'x' : '');
}

/** The innermost stage that a path leads through. */
export function stageAt({ drafts: [draft] }: Model, path: Step[]): Declaration | undefined {
  let node: Node | undefined = draft?.node;
  let stage: Declaration | undefined;
  for (const step of path) {
    node = typeof step === 'number' ? items(node)[step] : child(node, step);
    stage = (stage ? stage.inside : draft?.lists[0])?.members.find((each) => each.node === node) ?? stage;
  }
  return stage;
}

/** A value as it must be written at the cursor for YAML to read it back. */
export function written({ caret: { token, frame } }: Request, value: string): string {
  if (token.style === 'double') return JSON.stringify(value).slice(1, token.open ? undefined : -1);
  if (token.style === 'single') return value.replaceAll("'", "''") + (token.open ? "'" : '');
  const misread = /^(?:[\s!-$&'*,>?@[\]`{-}%]|-(?!\S))|:(?!\S)|\s#|\s$|\p{Cc}|^$/u.test(value);
  return misread || (frame.flow && /[,[\]{}]/.test(value)) ? JSON.stringify(value) : value;
}

// What can be written at the cursor, and how each editor is told of it.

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
