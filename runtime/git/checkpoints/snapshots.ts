// Saving the covered files as a tree. An index is kept between snapshots and runs, so that only
// changed files are read. It is a cache: whenever it is in doubt, it is thrown away.

import { existsSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import { unescapeBytes } from '../../system/byte-escapes';
import { excludedBy, excludeRules, includedBy, includeRules } from '../coverage/chosen-files';
import { ruleForPath } from '../coverage/ignore-rules';
import { LargeFiles } from '../coverage/large-files';
import { listOthers, NewFiles } from '../coverage/new-files';
import {
  hasContent,
  lstatAt,
  lstatInside,
  type SizeAndTime,
  UnreadableFolder,
} from '../plumbing/file-lookup';
import { IndexFile } from '../plumbing/index-file';
import type { ObjectStore } from '../plumbing/object-store';
import { parentOf } from '../plumbing/paths';
import { GitError, runGit } from '../plumbing/run-git';
import { parseChanges, type TreeId } from '../plumbing/trees';
import { RecentFiles } from './recent-files';

const NO_FILE = '000000';
const REPOSITORY = '160000';
/** With changes in this many folders, one pack is quicker than a synced file for each tree. */
const MANY_FOLDERS = 64;

function ruleText(rules: string[]): Buffer {
  return unescapeBytes(`${rules.join('\n')}\n`);
}

export class Snapshots {
  readonly largeFiles: LargeFiles;
  readonly isExcluded: (path: string) => boolean;
  private readonly index: IndexFile;
  private readonly newFiles: NewFiles;
  private readonly recent: RecentFiles;
  private readonly rulesFile: string;
  /** What the index holds, once that is known to be whole. */
  private tree: TreeId | undefined;
  private checked = false;

  constructor(
    private readonly objects: ObjectStore,
    folder: string,
    private readonly coverage: Coverage,
  ) {
    this.index = new IndexFile(objects, join(folder, 'index'));
    this.isExcluded = excludedBy(coverage);
    this.newFiles = new NewFiles(
      this.index,
      new IndexFile(objects, join(folder, 'folders')),
      (path) => !this.isExcluded(path),
    );
    this.recent = new RecentFiles(objects.git.cwd, join(folder, 'recent'));
    this.largeFiles = new LargeFiles(objects.gitDir);
    this.rulesFile = join(folder, 'rules');
    const { tracked, include, exclude } = coverage;
    // The comment makes this one file stand for the whole coverage that the index was built under.
    const rules = ruleText([
      ...this.ignoreRules(),
      ...excludeRules(coverage),
      `# ${JSON.stringify([tracked, include, exclude])}`,
    ]);
    if (include)
      writeFileSync(
        `${this.rulesFile}-include`,
        ruleText([...includeRules(include), ...excludeRules(coverage)]),
      );
    if (exclude) writeFileSync(`${this.rulesFile}-ignore`, ruleText(this.ignoreRules()));
    this.index.unlock();
    objects.removeEmpty();
    const sameRules = existsSync(this.rulesFile) && rules.equals(readFileSync(this.rulesFile));
    if (sameRules && this.index.isSound() && this.recent.load()) return;
    this.index.clear();
    writeFileSync(this.rulesFile, rules);
  }

  async take(): Promise<TreeId> {
    try {
      return await this.update();
    } catch (error) {
      if (error instanceof UnreadableFolder) throw error;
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

  /** The ctime of each file that only `checkpoint.exclude` keeps out of snapshots. */
  async excludedFiles(): Promise<Map<string, number | undefined>> {
    const { git } = this.index;
    const { paths } = await listOthers(git, [`--exclude-from=${this.rulesFile}-ignore`]);
    const excluded = [...paths, ...this.coverage.tracked].filter(this.isExcluded);
    return new Map(excluded.map((path) => [path, lstatAt(git.cwd, path)?.ctimeMs]));
  }

  private ignoreRules(): string[] {
    return [...this.coverage.ignore, ...this.coverage.nested.map(ruleForPath)];
  }

  private async update(): Promise<TreeId> {
    const started = Date.now();
    const { add, remove } = await this.findChanges();
    if (this.tree && add.size === 0 && remove.length === 0) return this.tree;
    this.tree = undefined;
    await this.index.remove(remove);
    this.recent.save(remove, add, started);
    await this.index.add([...add.keys()]);
    this.largeFiles.note(add);
    const folders = new Set([...add.keys()].map(parentOf));
    const tree = await (folders.size < MANY_FOLDERS ? this.index.write() : this.index.writePacked());
    // Git trusts that the objects of unchanged folders are still there.
    if (!this.checked) await runGit(this.index.git, ['rev-list', '--objects', '--quiet', tree, '--']);
    this.checked = true;
    this.tree = tree;
    return tree;
  }

  private async findChanges(): Promise<{ add: Map<string, SizeAndTime>; remove: string[] }> {
    const { git } = this.index;
    // Git passes over a file that it may not look at, and the index would vouch for the old content.
    const onWarnings = (stderr: string): void => {
      const path = /^(?!warning)(.*): Permission denied$/m.exec(stderr)?.[1];
      if (path !== undefined) throw new UnreadableFolder(git.cwd, path);
    };
    const edited = this.recent.edited();
    // `git add` would do this in one process, but always obeys the `.gitignore` files of the moment.
    const diff = runGit({ ...git, onWarnings }, ['diff-files', '-z']).then(parseChanges);
    const replaced = diff.then((changes) =>
      changes.filter(({ mode }) => mode === NO_FILE || mode === REPOSITORY).map(({ path }) => path),
    );
    const others = await this.newFiles.list([`--exclude-from=${this.rulesFile}`], replaced);
    const included = this.coverage.include
      ? await this.newFiles.list([`--exclude-from=${this.rulesFile}-include`], replaced)
      : [];
    const known = await diff;
    const add = new Map<string, SizeAndTime>();
    const consider = (path: string, stats: Stats | undefined): boolean => {
      if (stats && hasContent(stats)) add.set(path, { size: stats.size, ctimeMs: stats.ctimeMs });
      return add.has(path);
    };
    const wanted = (path: string): boolean => !this.isExcluded(path);
    for (const path of [...edited.keys(), ...this.coverage.tracked.filter(wanted)])
      consider(path, lstatInside(git.cwd, path));
    for (const path of [...others, ...included.filter(includedBy(this.coverage))].filter(wanted))
      consider(path, lstatAt(git.cwd, path));
    // Unless git has seen the latest edit itself, it rereads a file only after that has left the index.
    const remove = new Set(edited.keys());
    for (const { path, kind } of known) {
      if (kind === 'deleted' || !consider(path, lstatAt(git.cwd, path))) remove.add(path);
      else if (add.get(path)?.ctimeMs === edited.get(path)) remove.delete(path);
    }
    return { add, remove: [...remove] };
  }
}
