import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { notify, pickFolder, showDialog } from '../prompts';

const filters = { 'Pawl run': ['pawl'] };

export async function exportRun(context: Context, target: RunTarget): Promise<void> {
  const { id } = target.run;
  // Not in the workspace, where the bundle would count as a change to the run's files.
  const defaultUri = vscode.Uri.file(join(homedir(), `${id}.pawl`));
  const file = await vscode.window.showSaveDialog({ title: 'Export Run', defaultUri, filters });
  if (
    file &&
    (await call(context, { ...(await onRun(context, 'export', target)), subjects: [id, file.fsPath] }))
  )
    notify('info', `Wrote run ${id} to ${file.fsPath}.`);
}

export async function load(context: Context): Promise<void> {
  const title = 'Load Exported Run';
  const cwd = await pickFolder(title);
  if (!cwd) return;
  const [file] =
    (await vscode.window.showOpenDialog({ title, filters: { ...filters, 'All files': ['*'] } })) ?? [];
  if (!file) return;
  const name = basename(file.fsPath);
  const effect = `The run's files replace those in ${cwd}, which are kept in a rescue checkpoint. Nothing is run.`;
  if (!(await showDialog(`Load ${name}?`, effect, ['Load'])) || !(await saveEdits())) return;
  const done = await call<RunSummary>(context, { name, cwd, command: 'load', subjects: [file.fsPath] });
  if (done)
    notify(
      'info',
      `Loaded run ${done.reply.id} of ${done.reply.name}. Its status is ${done.reply.status}.`,
      done.output,
    );
}
