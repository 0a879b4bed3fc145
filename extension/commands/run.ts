import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { PipelineTarget, Targets } from '../../server/protocol';
import type { Context } from '../context';
import { drive } from '../drive';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { choose, notify } from '../prompts';

export async function run(context: Context, target?: Targets['pawl.run']): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Run Pipeline'));
  if (uri) await start(context, uri, async () => (target?.until ? ['--until', target.until] : []));
}

export async function runTo(context: Context, target?: PipelineTarget): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Run to Stage'));
  if (!uri) return;
  await start(context, uri, async () => {
    const stages = await context.server.ask('pawl/stages', { uri });
    const choices = stages.map(({ stage }) => ({ value: ['--until', stage], label: stage }));
    return choose('Run to Stage', 'Choose the stage to pause after', choices);
  });
}

export async function runInWorktree(context: Context, target?: PipelineTarget): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Run in a Worktree'));
  if (uri) await start(context, uri, async () => ['--worktree']);
}

/** `askFlags` is called once the pipeline is known to be valid. */
async function start(
  context: Context,
  uri: string,
  askFlags: () => Promise<string[] | undefined>,
): Promise<void> {
  if (!(await saveEdits())) return;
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
  const flags = await askFlags();
  const values = flags && (await askFields(context, `Run ${name}`, inputs));
  if (!values) return;
  const subjects = [file.fsPath];
  await drive(context, {
    name,
    cwd: dirname(file.fsPath),
    command: 'run',
    flags: [...flags, ...values],
    subjects,
  });
}
