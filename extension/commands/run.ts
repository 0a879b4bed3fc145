import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { PipelineTarget } from '../../server/protocol';
import type { Context } from '../context';
import { drive } from '../drive';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { notify } from '../prompts';

export async function run(context: Context, target?: PipelineTarget): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Run Pipeline'));
  if (!uri || !(await saveEdits())) return;
  const file = vscode.Uri.parse(uri);

  const pipeline = await context.server.ask('pawl/pipeline', { uri });
  if (!pipeline.valid) {
    const count = pipeline.errors === 1 ? 'an error' : `${pipeline.errors} errors`;
    return notify('error', `${basename(file.fsPath)} has ${count}, so it cannot run. ${pipeline.first}`, {
      async 'Show Problems'() {
        await vscode.window.showTextDocument(file);
        await vscode.commands.executeCommand('workbench.actions.view.problems');
      },
    });
  }

  const { name, inputs } = pipeline;
  const flags = await askFields(context, `Run ${name}`, inputs);
  if (flags)
    await drive(context, { name, cwd: dirname(file.fsPath), command: 'run', flags, subject: file.fsPath });
}
