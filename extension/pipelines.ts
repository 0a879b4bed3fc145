// Which files are pipelines, and which of them a person means.
import * as vscode from 'vscode';
import { choose, notify } from './prompts';

export const PIPELINES = { scheme: 'file', pattern: '**/{pipeline,*.pipeline}.{yaml,yml}' };

export function isPipeline(document: vscode.TextDocument): boolean {
  return vscode.languages.match(PIPELINES, document) > 0;
}

/** The pipelines of the workspace, and any that are open from elsewhere. */
export async function findPipelines(): Promise<string[]> {
  const found = await vscode.workspace.findFiles(PIPELINES.pattern, '**/node_modules/**');
  const open = vscode.workspace.textDocuments.filter(isPipeline).map(({ uri }) => uri);
  return [...new Set([...found, ...open].map(String))].sort();
}

export async function pickPipeline(): Promise<string | undefined> {
  const active = vscode.window.activeTextEditor?.document;
  if (active && isPipeline(active)) return active.uri.toString();

  const uris = await findPipelines();
  if (uris.length === 0)
    notify(
      'info',
      'This workspace has no pipeline. Create a file named pipeline.yaml or NAME.pipeline.yaml.',
    );
  if (uris.length <= 1) return uris[0];
  const choices = uris.map((uri) => ({
    value: uri,
    label: vscode.workspace.asRelativePath(vscode.Uri.parse(uri)),
  }));
  return choose('Run Pipeline', 'Choose a pipeline', choices);
}

/** Stages read the disk, so every edited file is saved first. False if one could not be. */
export async function saveEdits(): Promise<boolean> {
  await vscode.workspace.saveAll(false);
  const unsaved = vscode.workspace.textDocuments.find(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
  if (unsaved)
    notify(
      'error',
      `${vscode.workspace.asRelativePath(unsaved.uri)} could not be saved. Save it, then try again.`,
    );
  return !unsaved;
}
