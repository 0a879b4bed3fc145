// The files of checkpoints, byte for byte, as a file system that cannot be written.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Change, Requests } from '../../server/protocol';
import type { Context } from '../context';
import { choose } from '../prompts';
import type { Server } from '../server';

const SCHEME = 'pawl';
/** VS Code takes a file for binary if it has a zero in this many leading bytes. */
const SNIFFED = 512;

interface StoredFile {
  dir: string;
  /** Null for the empty side of a file that was added or deleted. */
  tree: string | null;
  path: string;
  /** Where to read it from, if not from the tree. */
  folder?: string;
  /** The content of a page that is no file. */
  text?: string;
  /** Set in the multi-file diff editor, which drops binary files, so they are described in text instead. */
  amongOthers?: boolean;
  /** A stage has come to ignore the file, so it may hold a secret. */
  ignored?: boolean;
}

function storedUri(file: StoredFile): vscode.Uri {
  // The query has the exact name. A URI's path cannot hold one that is not UTF-8.
  return vscode.Uri.from({ scheme: SCHEME, path: `/${Buffer.from(file.path)}`, query: JSON.stringify(file) });
}

function fileAt(uri: vscode.Uri): StoredFile {
  const file: StoredFile | undefined = uri.query.startsWith('{') ? JSON.parse(uri.query) : undefined;
  // The editor also asks after a file's folders and neighbours, with the same query.
  if (!file || uri.path !== storedUri(file).path) throw vscode.FileSystemError.FileNotFound(uri);
  return file;
}

async function read(server: Server, { dir, tree, path, folder, text, ignored }: StoredFile): Promise<Buffer> {
  if (text) return Buffer.from(text);
  if (ignored && tree)
    return Buffer.from(`(This file is ignored, so its content in ${tree.slice(0, 7)} is not shown.)\n`);
  const content = tree === null ? '' : await server.ask('pawl/file', { dir, tree, path, folder });
  if (content === null) throw new Error(folder ? `${path} is gone.` : `The checkpoint has no file ${path}.`);
  return Buffer.from(content, 'base64');
}

async function readAsText(server: Server, file: StoredFile): Promise<Buffer> {
  try {
    const bytes = await read(server, file);
    const isUtf16 = ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
    if (isUtf16 || !bytes.subarray(0, SNIFFED).includes(0)) return bytes;
    const sum = createHash('sha256').update(bytes).digest('hex');
    return Buffer.from(`(A binary file of ${bytes.length} bytes, with SHA-256 ${sum})\n`);
  } catch (error) {
    return Buffer.from(
      `(Not shown from ${file.tree?.slice(0, 7)}. ${error instanceof Error ? error.message : error})\n`,
    );
  }
}

export function registerStoredFiles({ server }: Context): vscode.Disposable[] {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    // A git tree never changes, so there is nothing to watch.
    onDidChangeFile: () => new vscode.Disposable(() => {}),
    watch: () => new vscode.Disposable(() => {}),
    stat(uri) {
      fileAt(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };
    },
    readFile(uri) {
      const file = fileAt(uri);
      return file.amongOthers ? readAsText(server, file) : read(server, file);
    },
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return [
    vscode.workspace.registerFileSystemProvider(SCHEME, provider, {
      isReadonly: true,
      isCaseSensitive: true,
    }),
  ];
}

/** Paths that are shown as they are in a folder, since no checkpoint has them. */
interface OnDisk {
  folder: string;
  paths: string[];
  /** Differs whenever their content does, so that VS Code shows no copy of an older one. */
  version: string;
}

interface Shown extends Pick<Requests['pawl/changes']['result'], 'from' | 'to' | 'changes'> {
  ignored?: string[];
  before?: OnDisk;
  after?: OnDisk;
  /** Text to show above the files. */
  notes?: string;
}

/** The most files for the multi-file diff editor, which reads them all before it shows one. */
const MOST_AT_ONCE = 300;
const NOTES = 'Read this first (not a file)';

/** Opens the diff editor, in a tab whose label starts with `title`. False if the person chose nothing to see. */
export async function showChanges(title: string, dir: string, shown: Shown): Promise<boolean> {
  const { from, to, before, after, notes } = shown;
  const changes = await fewEnough(title, shown.changes);
  const [first] = changes;
  if (!first) return false;
  const amongOthers = changes.length > 1 || Boolean(notes);
  const ignored = new Set(shown.ignored);
  const sideOf = (tree: string, disk: OnDisk | undefined) => {
    const onDisk = new Set(disk?.paths);
    return (path: string, exists: boolean): vscode.Uri => {
      const place = disk && onDisk.has(path) ? { tree: disk.version, folder: disk.folder } : { tree };
      return storedUri({
        dir,
        path,
        amongOthers,
        ignored: ignored.has(path),
        ...(exists ? place : { tree: null }),
      });
    };
  };
  const [left, right] = [sideOf(from, before), sideOf(to, after)];

  if (!amongOthers) {
    const { path, kind } = first;
    const sides = [left(path, kind !== 'added'), right(path, kind !== 'deleted')];
    await vscode.commands.executeCommand('vscode.diff', ...sides, `${title} ${posix.basename(path)}`, {
      preview: false,
    });
    return true;
  }
  const pairs = changes.map(({ path, kind }) => [
    kind === 'added' ? undefined : left(path, true),
    kind === 'deleted' ? undefined : right(path, true),
  ]);
  if (notes) pairs.unshift([undefined, storedUri({ dir, tree: null, path: NOTES, text: notes })]);
  const rows = pairs.map(([old, present]) => [present ?? old, old, present]);
  await vscode.commands.executeCommand('vscode.changes', title, rows);
  // A preview tab would be replaced by the next file that is opened.
  await vscode.commands.executeCommand('workbench.action.keepEditor');
  return true;
}

async function fewEnough(title: string, changes: Change[]): Promise<Change[]> {
  if (changes.length <= MOST_AT_ONCE) return changes;
  const choices = changes.map((change) => ({
    value: [change],
    label: change.path,
    description: change.kind,
  }));
  return (await choose(title, `Choose one of the ${changes.length} changed files`, choices)) ?? [];
}
