import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { type Choice, choose, notify, withProgress } from '../prompts';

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
  const args = ['report', '--format', form.format, '--output', file.fsPath, '--', id];
  const { code, stderr } = await withProgress(`Pawl: ${name}`, context.cli.start(cwd, args));
  if (code !== 0) throw new Error(`No report was written. ${stderr.replace(/^error: /, '')}`);
  if (form.saved) notify('info', `Wrote the report to ${file.fsPath}.`);
  else await vscode.commands.executeCommand('markdown.showPreview', file);
}
