// The trees of file checkpoints, which all the directories and runs of a store share.
import type { Contents } from './files';

/** A tree is durable once it is named, as a real one is. */
export class FakeTrees {
  private readonly stored = new Map<string, Contents>();
  /** The same files always get the same id, also after they were collected. */
  private readonly ids = new Map<string | Contents, string>();

  find(id: string): Contents | undefined {
    return this.stored.get(id);
  }

  get(id: string): Contents {
    if (!this.stored.has(id)) throw new Error(`There is no tree ${id}`);
    return this.stored.get(id);
  }

  save(contents: Contents): string {
    let id = this.ids.get(contents);
    if (!id) {
      const text = Object.keys(contents)
        .sort()
        .map((path) => `${path}\0${contents[path]}\0`)
        .join('');
      id = this.ids.get(text) ?? `${this.ids.size}`.padStart(40, 'a');
      this.ids.set(text, id).set(contents, id);
    }
    this.stored.set(id, contents);
    return id;
  }

  prune(kept: Set<string>): void {
    for (const id of this.stored.keys()) if (!kept.has(id)) this.stored.delete(id);
  }
}
