// The pipelines that the editor knows of. Each is compiled when it is asked for, and again only after a file of it changed.

import { resolve } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { compile, type ListFolder } from '../compiler/compile';
import { otherToolOf } from '../compiler/files/other-tools';
import { DiskWatch } from './disk-watch';
import { analyse, fileOf, type Pipeline, uriOf } from './pipeline';

interface Compiled {
  /** Null for another tool's file, and for one that is not there. */
  pipeline: Pipeline | null;
  /** Every file and folder that was looked for, found or not. */
  reads: Set<string>;
}

/** How long typing must pause before the closed pipelines that read the edited file are compiled again. */
const PAUSE_MS = 300;
/** This many of them are compiled at once if asked for, since a prompt or a spec has meaning only through one. */
const AT_ONCE = 3;

export class Workspace {
  /** The open documents by file path, since editors spell one URI in several ways. */
  private readonly documents = new Map<string, TextDocument>();
  private listed = new Map<string, string>();
  private readonly compiled = new Map<string, Compiled>();
  /** The closed pipelines that have not been compiled since an edit to a file that they read. */
  private readonly outdated = new Set<string>();
  /** The files to give `changed` once those are compiled. */
  private readonly postponed = new Set<string>();
  private pause: NodeJS.Timeout | undefined;
  private readonly disk = new DiskWatch((file) => this.touch(file));
  /** Whether every YAML file that is opened is a pipeline. */
  takesAnyYaml = true;

  /** `changed` is given the files whose diagnostics may now differ. */
  constructor(private readonly changed: (files: string[]) => void) {}

  /** For a document that has been opened or edited. */
  put(document: TextDocument): void {
    this.documents.set(fileOf(document.uri), document);
    this.touch(fileOf(document.uri), { typing: true });
    clearTimeout(this.pause);
    if (this.postponed.size > 0) this.pause = setTimeout(() => this.compileNext(), PAUSE_MS);
  }

  /** Compiles all that waits for a pause in typing, for an answer that must leave no pipeline out. */
  catchUp(): void {
    clearTimeout(this.pause);
    for (const file of this.outdated) this.compile(file);
    const files = [...this.postponed];
    this.postponed.clear();
    if (files.length > 0) this.changed(files);
  }

  close(uri: string): void {
    this.documents.delete(fileOf(uri));
    this.touch(fileOf(uri));
  }

  list(uris: string[]): void {
    const before = this.listed;
    this.listed = new Map(uris.map((uri) => [fileOf(uri), uri]));
    const files = [...before.keys(), ...this.listed.keys()];
    for (const file of files.filter((each) => before.has(each) !== this.listed.has(each))) this.touch(file);
  }

  document(file: string): TextDocument | undefined {
    return this.documents.get(file);
  }

  get opened(): TextDocument[] {
    return [...this.documents.values()];
  }

  /** A file's URI, in the editor's own spelling where it has given one. */
  uriOf(file: string): string {
    return this.documents.get(file)?.uri ?? this.listed.get(file) ?? uriOf(file);
  }

  /** The pipeline in a document. A file that another `uses` is one too, whatever its name. */
  pipeline(uri: string): Pipeline | undefined {
    const file = fileOf(uri);
    const uses = ({ model }: Pipeline): boolean =>
      model.files.some(({ report }) => report.source.file === file);
    if (this.isChosen(file) || this.readersOf(file).some(uses)) return this.compile(file) ?? undefined;
    return undefined;
  }

  /** The document's own pipeline, if it is one, and then the others that are compiled from it. */
  pipelinesFor(uri: string): Pipeline[] {
    const own = this.pipeline(uri);
    return [...(own ? [own] : []), ...this.readersOf(fileOf(uri))];
  }

  /** Whether the file is one of the pipelines in `all`. */
  isPipeline(file: string): boolean {
    return this.isChosen(file) && this.latest(file) !== null;
  }

  /** While someone types in a file, the closed pipelines that read it may be as they were before. */
  all(): Pipeline[] {
    const files = new Set([...this.listed.keys(), ...this.documents.keys()]);
    return [...files].sort().flatMap((file) => (this.isChosen(file) && this.latest(file)) || []);
  }

  /** The other pipelines that are compiled from this file, less those that wait for a pause in typing. */
  readersOf(file: string): Pipeline[] {
    return this.all()
      .filter((other) => other.file !== file && this.compiled.get(other.file)?.reads.has(file))
      .filter((other, index) => index < AT_ONCE || !this.outdated.has(other.file))
      .flatMap((other) => this.compile(other.file) ?? []);
  }

  private isChosen(file: string): boolean {
    return this.listed.has(file) || (this.takesAnyYaml && this.documents.has(file) && /\.ya?ml$/i.test(file));
  }

  private read(file: string): string | Buffer {
    return this.documents.get(file)?.getText() ?? this.disk.read(file);
  }

  private latest(file: string): Pipeline | null {
    const known = this.compiled.get(file);
    return known ? known.pipeline : this.compile(file);
  }

  /** One at a time, so that the next key is not kept waiting. */
  private compileNext(): void {
    const [file] = this.outdated;
    if (file === undefined) this.catchUp();
    else {
      this.compile(file);
      this.pause = setTimeout(() => this.compileNext());
    }
  }

  private compile(file: string): Pipeline | null {
    if (this.outdated.delete(file)) this.compiled.delete(file);
    const known = this.compiled.get(file);
    if (known) return known.pipeline;
    const reads = new Set([file]);
    const read = (path: string): string | Buffer => {
      const whole = path === file ? file : resolve(path);
      reads.add(whole);
      return this.read(whole);
    };
    const list: ListFolder = (path) => {
      reads.add(resolve(path));
      return this.disk.list(resolve(path));
    };
    const pipeline = analyse(this.uriOf(file), file, read, compile, list);
    const text = pipeline.sources.get(file);
    const isOurs =
      pipeline.plan !== null || (text === undefined ? this.documents.has(file) : !otherToolOf(text));
    this.compiled.set(file, { pipeline: isOurs ? pipeline : null, reads });
    return isOurs ? pipeline : null;
  }

  private touch(file: string, { typing = false } = {}): void {
    const affected = new Set([file]);
    for (const [other, { reads }] of this.compiled) {
      if (!reads.has(file)) continue;
      const waits = typing && !this.documents.has(other);
      for (const read of reads) (waits ? this.postponed : affected).add(read);
      if (waits) this.outdated.add(other);
      else {
        this.compiled.delete(other);
        this.outdated.delete(other);
      }
    }
    this.changed([...affected]);
  }
}
