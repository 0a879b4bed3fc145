import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { analyse, type Pipeline } from './pipeline';

/** Compiles an open document once for each version that is asked about, and a closed one from disk. */
export class Pipelines {
  private readonly compiled = new Map<string, { version: number; pipeline: Pipeline }>();

  constructor(private readonly opened: (uri: string) => TextDocument | undefined) {}

  get(uri: string): Pipeline {
    const file = uri.startsWith('file:') ? fileURLToPath(uri) : uri;
    const document = this.opened(uri);
    if (!document) return analyse(uri, file, (path) => readFileSync(path));

    const known = this.compiled.get(uri);
    if (known?.version === document.version) return known.pipeline;
    const pipeline = analyse(uri, file, (path) => (path === file ? document.getText() : readFileSync(path)));
    this.compiled.set(uri, { version: document.version, pipeline });
    return pipeline;
  }

  forget(uri: string): void {
    this.compiled.delete(uri);
  }
}
