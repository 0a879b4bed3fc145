// Completes paths, one folder at a time.
import { dirname, resolve } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import { textAt, topOf } from './cursor';
import type { Request } from './request';
import type { Value } from './suggestion';

/** Paths start from the pipeline's folder or from its workspace. `files` matches the names that fit. */
export function pathsFor(
  from: 'file' | 'workspace',
  files: RegExp | 'folders',
): (request: Request) => Value[] {
  return ({ pipeline: { file }, caret, typed, list }) => {
    const lead = typed.slice(0, typed.lastIndexOf('/') + 1);
    const root = from === 'workspace' ? textAt(topOf(caret.frame), 'root') : undefined;
    const folder = resolve(dirname(file), root ?? '.', lead);
    const fitsFile = (name: string): boolean =>
      files !== 'folders' && files.test(name) && (from === 'workspace' || resolve(folder, name) !== file);
    return list(folder)
      .filter(({ name, isFolder }) => name !== '.git' && (isFolder || fitsFile(name)))
      .sort((a, b) => Number(a.isFolder) - Number(b.isFolder) || a.name.localeCompare(b.name))
      .map(({ name, isFolder }) => {
        const retrigger = isFolder && files !== 'folders';
        const label = retrigger ? `${name}/` : name;
        const kind = isFolder ? CompletionItemKind.Folder : CompletionItemKind.File;
        const text = lead + label.replaceAll('${{', () => '$${{');
        return { label, kind, text, filter: lead + label, retrigger };
      });
  };
}
