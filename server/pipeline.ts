// A document as every feature receives it: compiled, or with the reason why it could not be.

import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Range } from 'vscode-languageserver';
import { type Compilation, compile, type ListFolder, type ReadFile } from '../compiler/compile';
import type { Range as SourceRange } from '../compiler/diagnostic';
import { listFolder } from '../runtime/system/list-folder';

export interface Pipeline extends Compilation {
  uri: string;
  file: string;
  /** Reads any file as it was compiled: from the editor where it is open, and else from the disk. */
  read: ReadFile;
  list: ListFolder;
}

export const TOP = { line: 1, column: 1, endLine: 2, endColumn: 1 };

export function analyse(
  uri: string,
  file: string,
  read: ReadFile,
  compiler = compile,
  list: ListFolder = listFolder,
): Pipeline {
  try {
    return { ...compiler(file, read, list), uri, file, read, list };
  } catch (error) {
    // A compiler crash becomes a diagnostic, since having none would look like a clean file.
    const message = `Pawl failed while checking this file, so it may hold errors. This is a fault in Pawl: ${error}`;
    return {
      uri,
      file,
      read,
      list,
      plan: null,
      diagnostics: [{ file, ...TOP, severity: 'error', code: 'internal-error', message }],
      sources: new Map(),
      ignores: [],
      scripts: [],
      model: { files: [], drafts: [], specs: [] },
    };
  }
}

/** The compiler counts from 1 and LSP from 0. Both count UTF-16 units. */
export function toRange({ line, column, endLine, endColumn }: SourceRange): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: endLine - 1, character: endColumn - 1 },
  };
}

/** A document that is no file goes by its URI. */
export function fileOf(uri: string): string {
  return uri.startsWith('file:') ? fileURLToPath(uri) : uri;
}

export function uriOf(file: string): string {
  return /^[a-z][\w+.-]+:/i.test(file) ? file : pathToFileURL(file).href;
}
