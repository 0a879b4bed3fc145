// A project's files, and which of them git ignores.
import { spawnSync } from 'node:child_process';
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { decodeText } from '../../compiler/files/decode';
import { findRepository } from '../../runtime/git/repository/repository';

const LARGEST_TEXT = 32 * 2 ** 20;
const MOST_FILES = 100_000;
const NOT_SOURCE = /^(?:\..*|node_modules|venv|env|target|vendor|__pycache__)$/;
const NOT_OWN = /\/$|(?:^|\/)(?:node_modules|site-packages|vendor)\//;

export class ProjectFolder {
  readonly path: string;
  /** The top of its repository. */
  readonly top: string | undefined;
  #files: string[] | undefined;

  constructor(path: string) {
    this.path = resolve(path);
    this.top = findRepository(this.path)?.top;
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  hasCommit(): boolean {
    const args = ['rev-parse', '--quiet', '--verify', 'HEAD'];
    return this.top !== undefined && spawnSync('git', args, { cwd: this.top }).status === 0;
  }

  /** Empty for what is missing or cannot be read. */
  read(name: string): string {
    const path = join(this.path, name);
    try {
      const stats = statSync(path);
      return stats.isFile() && stats.size <= LARGEST_TEXT ? decodeText(readFileSync(path)).text : '';
    } catch {
      return '';
    }
  }

  entries(name: string): Dirent[] {
    try {
      return readdirSync(join(this.path, name), { withFileTypes: true });
    } catch {
      return [];
    }
  }

  /** The project's own, which a fresh worktree would have. */
  get files(): string[] {
    this.#files ??= this.#listed('--cached')?.filter((path) => !NOT_OWN.test(path)) ?? this.#walk();
    return this.#files;
  }

  /** What a fresh worktree would lack: ignored files and folders, and nested repositories. Undefined outside git. */
  leftOut(): string[] | undefined {
    const ignored = this.#listed('--ignored', '--directory', '--no-empty-directory');
    if (!ignored) return undefined;
    // Git also lists a folder that is not ignored itself, before its files, if they all are.
    const own = ignored.filter((path, at) => !(path.endsWith('/') && ignored[at + 1]?.startsWith(path)));
    const nested = this.#listed()?.filter((path) => path.endsWith('/')) ?? [];
    return [...own, ...nested].map((path) => path.replace(/\/$/, ''));
  }

  #listed(...flags: string[]): string[] | undefined {
    if (this.top === undefined) return undefined;
    const args = ['ls-files', '-z', '--others', '--exclude-standard', ...flags];
    const { status, stdout } = spawnSync('git', args, {
      cwd: this.path,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    return status === 0 ? stdout.split('\0').filter(Boolean) : undefined;
  }

  #walk(): string[] {
    const [files, folders]: [string[], string[]] = [[], ['']];
    for (const folder of folders) {
      if (files.length + folders.length > MOST_FILES) break;
      for (const entry of this.entries(folder)) {
        if (!entry.isDirectory()) files.push(folder + entry.name);
        else if (!NOT_SOURCE.test(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    }
    return files;
  }
}
