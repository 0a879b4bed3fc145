// Which remote is named, and how a command reaches a run that only the remote has.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { namedRemote } from '../../runtime/git/remote/named-remote';
import type { RunTarget } from '../../server/protocol';

export const SETTING = 'pawl.remote';

/** None until the workspace is trusted, since its own settings may name one. */
export function remoteFor(folder: string): string | undefined {
  if (!vscode.workspace.isTrusted) return undefined;
  const uri = vscode.Uri.file(folder);
  const value = vscode.workspace.getConfiguration(undefined, uri).get<unknown>(SETTING);
  const given = (typeof value === 'string' && value.trim()) || undefined;
  return namedRemote(given, vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? folder);
}

export function remoteFlags({ place, pipeline }: RunTarget['run']): string[] {
  const remote = place?.kind === 'remote' ? remoteFor(dirname(pipeline)) : undefined;
  return remote === undefined ? [] : [`--remote=${remote}`];
}
