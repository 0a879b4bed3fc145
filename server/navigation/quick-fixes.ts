// For each diagnostic at the cursor: its fix, if it has one, and a comment that silences it, if one can.
import { type CodeAction, CodeActionKind, type Range, type TextEdit } from 'vscode-languageserver';
import type { Diagnostic } from '../../compiler/diagnostic';
import { isMarkdown } from '../../compiler/files/load';
import { memoizeWeakly } from '../../compiler/memoize';
import { lineEndingOf } from '../../compiler/yaml/edit';
import { parse } from '../../compiler/yaml/parse';
import { foundIn, toDiagnostic } from '../features/diagnostics';
import { toRange } from '../pipeline';
import type { Shellcheck } from '../shellcheck';
import { type Document, documentAt, offsetOf, type Project, rangeOf, sourceSpan } from './document';

/** The most diagnostics to offer fixes for, since all of a long file may be selected. */
const MOST = 50;

export function quickFixes(
  project: Project,
  uri: string,
  { start, end }: Range,
  shellcheck?: Shellcheck,
): CodeAction[] | null {
  const document = documentAt(project, uri);
  if (!document) return null;
  const { file, pipelines } = document;
  // By whole lines, since in most editors the cursor need only be on the diagnostic's line.
  const here = [...foundIn(file, pipelines), ...(shellcheck?.foundIn(file, pipelines) ?? [])]
    .filter(({ line, endLine }) => line - 1 <= end.line && start.line <= endLine - 1)
    .slice(0, MOST);
  const action = (found: Diagnostic, title: string, edits: TextEdit[], isPreferred: boolean): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(found)],
    isPreferred,
    edit: { changes: { [uri]: edits } },
  });
  const fixes = here.flatMap((found) => {
    const edits = found.fix?.edits.map((edit) => ({ range: toRange(edit), newText: edit.text }));
    return found.fix && edits ? [action(found, found.fix.title, edits, true)] : [];
  });
  const warnings = here.filter(({ severity, code }) => severity !== 'error' && code !== 'bad-ignore');
  const silencers = [
    ...new Map(warnings.map((found) => [`${found.code} ${found.line}`, found])).values(),
  ].flatMap((found) => {
    const edit = silence(document, found);
    return edit ? [action(found, `Silence this ${found.severity} (${found.code})`, [edit], false)] : [];
  });
  return [...fixes, ...silencers];
}

/** The edit that adds a `pawl-ignore` comment. Undefined in a file that cannot have comments. */
function silence(document: Document, { code, line }: Diagnostic): TextEdit | undefined {
  const { source, yaml, spec, pipelines } = document;
  const insert = (at: number, newText: string): TextEdit => ({
    range: rangeOf(sourceSpan(source, { start: at, end: at })),
    newText,
  });
  const comment = pipelines
    .flatMap(({ ignores }) => ignores)
    .find(
      (each) => each.file === source.file && each.code && each.firstLine <= line && line <= each.lastLine,
    );
  if (comment) return insert(comment.at.start, `${code}, `);
  const own = source.lineAt(offsetOf(source, { line: line - 1, character: 0 }));
  if (!yaml) {
    // In Markdown it goes at the line's end, so as not to break a list. Never in a prompt, which the agent reads.
    const end = own.start + source.slice(own).trimEnd().length;
    return spec && isMarkdown(source.file) ? insert(end, ` <!-- pawl-ignore: ${code} -->`) : undefined;
  }
  // The comment goes above a multi-line value, inside which "#" would be text.
  const value = multilineValuesOf(source).find(({ start, end }) => start < own.start && own.start <= end);
  const first = value ? source.lineAt(value.start) : own;
  const indent = /^ */.exec(source.slice(first))?.[0];
  return insert(first.start, `${indent}# pawl-ignore: ${code}${lineEndingOf(source)}`);
}

const multilineValuesOf = memoizeWeakly(
  ({ text }: Document['source']) => parse(text.replace(/\r(?!\n)/g, '\n')).layout.multilineValues,
);
