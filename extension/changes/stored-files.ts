// The files of checkpoints, byte for byte, as a file system that cannot be written.
import * as vscode from 'vscode';
import type { Context } from '../context';

const SCHEME = 'pawl';

/** With no tree, it is the empty side of a file that was added or deleted. */
export function storedUri(dir: string, tree: string | null, path: string): vscode.Uri {
  // The query has the exact name. A URI's path cannot hold one that is not UTF-8.
  const query = JSON.stringify({ dir, tree, path });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${Buffer.from(path)}`, query });
}

export function registerStoredFiles({ server }: Context): vscode.Disposable[] {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const named = (uri: vscode.Uri): { dir: string; tree: string | null; path: string } => {
    const file = uri.query.startsWith('{') ? JSON.parse(uri.query) : undefined;
    // The editor also asks after a file's folders and neighbours, with the same query.
    if (!file || uri.path !== storedUri(file.dir, file.tree, file.path).path)
      throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  };
  const provider: vscode.FileSystemProvider = {
    // What a tree holds never changes.
    onDidChangeFile: () => new vscode.Disposable(() => {}),
    watch: () => new vscode.Disposable(() => {}),
    stat(uri) {
      named(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };
    },
    async readFile(uri) {
      const { dir, tree, path } = named(uri);
      const content = tree === null ? '' : await server.ask('pawl/file', { dir, tree, path });
      if (content === null) throw vscode.FileSystemError.FileNotFound(uri);
      return Buffer.from(content, 'base64');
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
