// The commands that export, load and remove runs.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../compiler/reporting/wording';
import type { DamagedTarget, PipelineTarget, RunSummary, RunTarget } from '../../server/protocol';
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
  if (!file) return;
  const invocation = { ...(await onRun(context, 'export', target)), subjects: [id, file.fsPath] };
  if (await call(context, invocation)) notify('info', `Wrote run ${id} to ${file.fsPath}.`);
}

export async function load(context: Context): Promise<void> {
  const title = 'Load Exported Run';
  const cwd = await pickFolder(title);
  if (!cwd) return;
  const [file] =
    (await vscode.window.showOpenDialog({ title, filters: { ...filters, 'All files': ['*'] } })) ?? [];
  if (!file) return;
  const name = basename(file.fsPath);
  const effect = `If the run has file checkpoints, its files replace those in ${cwd}, which are kept in a rescue checkpoint. Nothing is run.`;
  if (!(await showDialog(`Load ${name}?`, effect, ['Load'])) || !(await saveEdits())) return;
  const done = await call<RunSummary>(context, { name, cwd, command: 'load', subjects: [file.fsPath] });
  if (done)
    notify(
      'info',
      `Loaded run ${done.reply.id} of ${done.reply.name}. Its status is ${done.reply.status}.`,
      done.output,
    );
}

const LOSS =
  'Logs, checkpoints and worktrees go with a run, and cannot be brought back. Your own files stay as they are.';
const MOST_NAMED = 10;

interface Collection {
  removed: string[];
  kept: string[];
  notes: string[];
}

export async function remove(context: Context, target: RunTarget | DamagedTarget): Promise<void> {
  const { server } = context;
  const [id, cwd] =
    'run' in target
      ? [target.run.id, await server.ask('pawl/runFolder', target)]
      : [target.id, await server.ask('pawl/storeFolder', target)];
  if (!(await showDialog(`Remove run ${id}?`, LOSS, ['Remove']))) return;
  const done = await collect(context, cwd, ['--remove', id]);
  if (done) notify('info', [`Removed run ${id}.`, ...done.notes].join(' '));
}

export async function cleanUp(context: Context, target?: PipelineTarget): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Clean Up Old Runs'));
  if (!uri) return;
  const cwd = await context.server.ask('pawl/storeFolder', { uri });
  const planned = await collect(context, cwd, ['--dry-run']);
  if (!planned) return;
  const { removed } = planned;
  if (removed.length > 0) {
    const named = removed.slice(0, MOST_NAMED).join(', ') + (removed.length > MOST_NAMED ? ', …' : '');
    if (!(await showDialog(`Remove ${count(removed.length, 'old run')}?`, `${named}\n\n${LOSS}`, ['Remove'])))
      return;
  }
  // Even with no run to remove, `gc` frees unused checkpoints.
  const done = await collect(context, cwd, []);
  if (!done) return;
  const outcome = `Removed ${count(done.removed.length, 'old run')}, and kept ${done.kept.length}.`;
  notify('info', [outcome, ...done.notes].join(' '));
}

async function collect(context: Context, cwd: string, flags: string[]): Promise<Collection | undefined> {
  return (await call<Collection>(context, { name: 'Cleaning up', cwd, command: 'gc', flags, subjects: [] }))
    ?.reply;
}
