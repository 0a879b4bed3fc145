import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { PipelineTarget } from '../../server/protocol';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { showOutput } from '../outcome';
import { notify, pickFolder, withProgress } from '../prompts';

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
