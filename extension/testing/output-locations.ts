// The places in the user's files that a failed check's output names.
import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import * as vscode from 'vscode';
import { EXCLUDED } from '../files';

export interface Mention {
  path: string;
  /** From 1. */
  line: number;
  text: string;
}

const MOST = 10;
const LONGEST_LINE = 500;
/** How Pawl heads each failed test: `name (path:line)`. */
const TEST = / \(([^()]+):(\d+)\)$/;
/** How compilers and linters begin a finding: `path:line` or `path(line,column)`. */
const FINDING = /^((?:[A-Za-z]:)?[^\s:(]+)[:(](\d+)[:,)]/;

export function mentions(output: string, ofTests: boolean): Mention[] {
  return output
    .split(ofTests ? '\n\n' : '\n')
    .flatMap((text) => {
      const [first = ''] = text.split('\n', 1);
      const [, path, line] = (ofTests ? TEST : FINDING).exec(first.slice(0, LONGEST_LINE)) ?? [];
      if (!path) return [];
      // The message is moved up to the first line, the only one that the editor shows inline.
      return { path, line: Number(line), text: ofTests ? text.replace(/ \([^()\n]+\)\n +/, ': ') : text };
    })
    .slice(0, MOST);
}

/** Resolves a path from `folder`, or else to the only file that ends in it: the check may have run elsewhere. */
export async function locate({ path, line }: Mention, folder: string): Promise<vscode.Location | undefined> {
  const position = new vscode.Position(Math.max(0, line - 1), 0);
  if (isFile(resolve(folder, path)))
    return new vscode.Location(vscode.Uri.file(resolve(folder, path)), position);
  if (isAbsolute(path) || !/\.[A-Za-z]+$/.test(path)) return undefined;
  const start = vscode.Uri.file(folder);
  const pattern = new vscode.RelativePattern(
    vscode.workspace.getWorkspaceFolder(start) ?? start,
    `**/${path.replaceAll('\\', '/')}`,
  );
  const [only, other] = await vscode.workspace.findFiles(pattern, EXCLUDED, 2).then(
    (found) => found,
    () => [],
  );
  return only && !other ? new vscode.Location(only, position) : undefined;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
