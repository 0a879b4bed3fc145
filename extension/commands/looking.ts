// The commands that show a run's logs, changes and report, and what this machine lacks.
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { PipelineTarget, RunTarget } from '../../server/protocol';
import { showChanges } from '../changes/stored-files';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { aboutRun } from '../notices/wording';
import { showOutput } from '../outcome';
import { type Choice, choose, notify, pickFolder, withProgress } from '../prompts';
import { remoteFlags } from '../remote/setting';
import { brief } from '../text';

export async function logs(context: Context, target: RunTarget): Promise<void> {
  await context.logs.show(target);
}

function subjectOf({ run, stage, checkpoint }: RunTarget): string {
  return stage ?? (checkpoint ? `checkpoint ${checkpoint}` : run.name);
}

export function changesTitle(target: RunTarget): string {
  return `Changes of ${brief(subjectOf(target), 40)} (${target.run.id})`;
}

export async function diff(context: Context, target: RunTarget): Promise<void> {
  const { run } = target;
  const found = await context.server.ask('pawl/changes', target);
  if (found.changes.length === 0)
    return notify('info', aboutRun(run, `No file was changed by ${subjectOf(target)}.`));
  await showChanges(changesTitle(target), run.dir, found);
}

/** `saved` is the file extension to save with. A format without one is previewed instead. */
const FORMS: Choice<{ format: string; saved?: string }>[] = [
  { value: { format: 'markdown' }, label: 'Show It Here' },
  {
    value: { format: 'markdown', saved: 'md' },
    label: 'Save as Markdown',
    description: 'for a pull request',
  },
  {
    value: { format: 'html', saved: 'html' },
    label: 'Save as HTML',
    description: 'one page, with the graph and timeline',
  },
  { value: { format: 'junit', saved: 'xml' }, label: 'Save as JUnit XML', description: 'for a CI system' },
];

export async function report(context: Context, target: RunTarget): Promise<void> {
  const form = await choose(`Report of ${target.run.name}`, 'Choose a form', FORMS);
  if (!form) return;
  const { id, name } = target.run;
  const { logUri } = context.extension;
  await mkdir(logUri.fsPath, { recursive: true });
  const file = form.saved
    ? await vscode.window.showSaveDialog({
        title: 'Save Report',
        defaultUri: vscode.Uri.file(join(homedir(), `${id}.${form.saved}`)),
      })
    : vscode.Uri.file(join(logUri.fsPath, `${id}.md`));
  if (!file) return;

  const cwd = await context.server.ask('pawl/runFolder', target);
  const args = [
    'report',
    '--format',
    form.format,
    '--output',
    file.fsPath,
    ...remoteFlags(target.run),
    '--',
    id,
  ];
  const { code, stderr } = await withProgress(`Pawl: ${name}`, context.cli.start(cwd, args));
  if (code !== 0) throw new Error(`No report was written. ${stderr.replace(/^error: /, '')}`);
  if (form.saved) notify('info', `Wrote the report of run ${id} to ${file.fsPath}.`);
  else await vscode.commands.executeCommand('markdown.showPreview', file);
}

const TITLE = 'Doctor';

export async function doctor(context: Context, target?: PipelineTarget): Promise<void> {
  const { pipelines, cli } = context;
  await pipelines.list();
  // With no pipeline, the machine can still be checked.
  const uri = target?.uri ?? (pipelines.all.length > 0 ? await pipelines.pick(TITLE) : null);
  if (uri === undefined || !(await saveEdits())) return;
  const file = uri && vscode.Uri.parse(uri).fsPath;
  const cwd = file ? dirname(file) : await pickFolder(TITLE);
  if (!cwd) return;
  const { code, stdout, stderr } = await withProgress(
    'Pawl: Checking this machine',
    cli.start(cwd, ['doctor', ...(file ? [file] : [])]),
  );
  showOutput(context, stdout + stderr);
  if (code !== 0)
    notify('error', 'Something that Pawl needs is broken. The Output panel says what, and how to fix it.');
}
