// Saving the covered files as a tree. An index is kept between snapshots and runs, so that only
// changed files are read. It is a cache: whenever it is in doubt, it is thrown away.

import { existsSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Coverage } from '../core/events';
import { unescapeBytes } from '../system/byte-escapes';
import { hasContent, lstatAt, lstatInside } from './file-lookup';
import { ruleForPath } from './ignore-rules';
import { IndexFile } from './index-file';
import { NewFiles } from './new-files';
import type { ObjectStore } from './object-store';
import { GitError, runGit } from './run-git';
import { parseChanges, type TreeId } from './trees';

const NO_FILE = '000000';
const REPOSITORY = '160000';

function second(timeMs: number): number {
  return Math.floor(timeMs / 1000);
}

export class Snapshots {
  private readonly index: IndexFile;
  private readonly newFiles: NewFiles;
  private readonly rulesFile: string;
  /** What the index holds, once that is known to be whole. */
  private tree: TreeId | undefined;
  private checked = false;
  /**
   * Git compares whole seconds, and rereads a file only if its mtime is recent. So it would miss a
   * second edit that keeps the size and an old mtime, as `cp -p` can. These files' exact ctimes tell.
   */
  private backdated = new Map<string, number>();

  constructor(
    private readonly objects: ObjectStore,
    folder: string,
    private readonly coverage: Coverage,
  ) {
    this.index = new IndexFile(objects, join(folder, 'index'));
    this.newFiles = new NewFiles(this.index, new IndexFile(objects, join(folder, 'folders')));
    this.rulesFile = join(folder, 'rules');
    // The comment makes this one file stand for the whole coverage that the index was built under.
    const lines = [
      ...coverage.ignore,
      ...coverage.nested.map(ruleForPath),
      `# ${JSON.stringify(coverage.tracked)}`,
    ];
    const rules = unescapeBytes(`${lines.join('\n')}\n`);
    this.index.unlock();
    objects.removeEmpty();
    if (existsSync(this.rulesFile) && rules.equals(readFileSync(this.rulesFile)) && this.index.isSound())
      return;
    this.index.clear();
    writeFileSync(this.rulesFile, rules);
  }

  async take(): Promise<TreeId> {
    try {
      return await this.update();
    } catch (error) {
      this.tree = undefined;
      this.checked = false;
      if (error instanceof GitError && error.diskFull) {
        this.objects.removeUnfinished();
        throw error;
      }
      this.index.clear();
      this.objects.removeEmpty();
      return await this.update();
    }
  }

  private async update(): Promise<TreeId> {
    const started = Date.now();
    const { add, remove } = await this.findChanges();
    if (this.tree && add.size === 0 && remove.length === 0) return this.tree;
    this.tree = undefined;
    await this.index.remove(remove);
    await this.index.add([...add.keys()]);
    for (const [path, { ctimeMs, mtimeMs }] of add) {
      if (ctimeMs > started - 2000 && second(mtimeMs) < second(ctimeMs)) this.backdated.set(path, ctimeMs);
    }
    const tree = await this.index.write();
    // Git trusts that the objects of unchanged folders are still there.
    if (!this.checked) await runGit(this.index.git, ['rev-list', '--objects', '--quiet', tree, '--']);
    this.checked = true;
    this.tree = tree;
    return tree;
  }

  private async findChanges(): Promise<{ add: Map<string, Stats>; remove: string[] }> {
    const { git } = this.index;
    // `git add` would do this in one process, but always obeys the `.gitignore` files of the moment.
    // It passes over a file that it may not look at, and the index would vouch for the old content.
    const diff = runGit({ ...git, failOn: /^(?!warning).*Permission denied$/m }, ['diff-files', '-z']).then(
      parseChanges,
    );
    const replaced = diff.then((changes) =>
      changes.filter(({ mode }) => mode === NO_FILE || mode === REPOSITORY).map(({ path }) => path),
    );
    const others = await this.newFiles.list([`--exclude-from=${this.rulesFile}`], replaced);
    const known = await diff;
    const add = new Map<string, Stats>();
    const consider = (path: string, stats: Stats | undefined): boolean => {
      if (stats && hasContent(stats)) add.set(path, stats);
      return add.has(path);
    };
    const remove = this.backdatedEdits();
    for (const path of [...remove, ...this.coverage.tracked]) consider(path, lstatInside(git.cwd, path));
    for (const path of others) consider(path, lstatAt(git.cwd, path));
    for (const { path, kind } of known) {
      if (kind === 'deleted' || !consider(path, lstatAt(git.cwd, path))) remove.push(path);
    }
    return { add, remove };
  }

  /** The backdated files that changed again. Git rereads one only after it has left the index. */
  private backdatedEdits(): string[] {
    const settled = Date.now() - 2000;
    const edited: string[] = [];
    for (const [path, ctimeMs] of this.backdated) {
      const changed = lstatAt(this.index.git.cwd, path)?.ctimeMs !== ctimeMs;
      if (changed) edited.push(path);
      if (changed || ctimeMs < settled) this.backdated.delete(path);
    }
    return edited;
  }
}
