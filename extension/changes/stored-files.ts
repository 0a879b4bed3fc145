// The files of checkpoints, byte for byte, as a file system that cannot be written.
import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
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

async function read(server: Server, { dir, tree, path, ignored }: StoredFile): Promise<Buffer> {
  if (ignored && tree)
    return Buffer.from(`(This file is ignored, so its content in ${tree.slice(0, 7)} is not shown.)\n`);
  const content = tree === null ? '' : await server.ask('pawl/file', { dir, tree, path });
  if (content === null) throw new Error(`The checkpoint has no file ${path}.`);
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

/** The `edited` paths are shown as they are in `folder`, since no checkpoint has them yet. */
type Changes = Requests['pawl/changes']['result'] & { edited?: string[]; folder?: string | null };

/** The most files for the multi-file diff editor, which reads them all before it shows one. */
const MOST_AT_ONCE = 300;

/** Opens the diff editor, in a tab whose label starts with `title`. */
export async function showChanges(title: string, dir: string, shown: Changes): Promise<void> {
  const { from, to, changes, folder } = shown;
  const [ignored, edited] = [new Set(shown.ignored), new Set(shown.edited)];
  const uriOf = (file: StoredFile, isAfter: boolean): vscode.Uri => {
    if (ignored.has(file.path)) return storedUri({ ...file, ignored: true });
    const isOnDisk = isAfter && file.tree !== null && edited.has(file.path);
    return folder && isOnDisk ? vscode.Uri.file(join(folder, file.path)) : storedUri(file);
  };
  const trees = ({ kind }: Change): (string | null)[] => [
    kind === 'added' ? null : from,
    kind === 'deleted' ? null : to,
  ];

  if (changes.length > 1 && changes.length <= MOST_AT_ONCE) {
    const rows = changes.map((change) => {
      const [before, after] = trees(change).map((tree, side) =>
        tree ? uriOf({ dir, tree, path: change.path, amongOthers: true }, side === 1) : undefined,
      );
      return [after ?? before, before, after];
    });
    await vscode.commands.executeCommand('vscode.changes', title, rows);
    // A preview tab would be replaced by the next file that is opened.
    return vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  const choices = changes.map((value) => ({ value, label: value.path, description: value.kind }));
  const change =
    changes.length === 1
      ? changes[0]
      : await choose(title, `Choose one of the ${changes.length} changed files`, choices);
  if (!change) return;
  const { path } = change;
  const sides = trees(change).map((tree, side) => uriOf({ dir, tree, path }, side === 1));
  await vscode.commands.executeCommand('vscode.diff', ...sides, `${title} ${posix.basename(path)}`, {
    preview: false,
  });
}
