// The text of stored files, for code that cannot wait: it notes what was asked for, and reads that in one go.

import type { Checkpoints } from '../git/checkpoints/checkpoints';
import type { Version } from '../git/checkpoints/versions';
import type { History, Moment } from './history';

export class StoredFiles {
  private readonly texts = new Map<string, string | undefined>();
  private readonly wanted = new Set<string>();
  private paths: string[] | undefined;

  constructor(
    private readonly files: Checkpoints,
    private readonly tree: string,
    readonly histories: Map<string, History<Version>>,
  ) {}

  /** Undefined for what is missing or very large, and for what has not been read yet. */
  text(path: string, moment: Moment): string | undefined {
    const history = this.histories.get(path);
    if (!history && /[\n\r\0]|^\.{0,2}(\/|$)/.test(path)) return undefined;
    const name = history ? history[moment]?.object : `${this.tree}:${path}`;
    if (name === undefined) return undefined;
    if (!this.texts.has(name)) this.wanted.add(name);
    return this.texts.get(name);
  }

  /** Whether the path is there now and was not among the accepted files. */
  isNew(path: string): boolean {
    const history = this.histories.get(path);
    return history?.present !== undefined && !history.accepted;
  }

  async acceptedPaths(): Promise<string[]> {
    this.paths ??= await this.files.paths(this.tree);
    return [
      ...this.paths.filter((path) => !this.histories.has(path)),
      ...[...this.histories].filter(([, { accepted }]) => accepted).map(([path]) => path),
    ];
  }

  /** Repeats `compute` until it has had every text that it asks for. */
  async withTexts<T>(compute: () => T): Promise<T> {
    for (;;) {
      const result = compute();
      if (this.wanted.size === 0) return result;
      const names = [...this.wanted];
      this.wanted.clear();
      const texts = await this.files.readTexts(names);
      for (const [at, name] of names.entries()) this.texts.set(name, texts[at]);
    }
  }
}
