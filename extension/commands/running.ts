// The commands that start, resume and stop a run.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { PipelineTarget, RunSummary, RunTarget, Targets } from '../../server/protocol';
import { call, drive, driveRun, onRun } from '../call';
import type { Context } from '../context';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { aboutRun } from '../notices/wording';
import { pickTarget } from '../pick-target';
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

export async function resume(context: Context, given?: Targets['pawl.resume']): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume'));
  if (target && (await saveEdits()))
    await driveRun(context, 'resume', target, target.until ? ['--until', target.until] : []);
}

export async function resumeTo(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume'));
  if (!target) return;
  const until = target.stage ?? (await pickStage(context, target));
  if (until) await resume(context, { run: target.run, until });
}

async function pickStage({ server }: Context, target: RunTarget): Promise<string | undefined> {
  const { stages } = await server.ask('pawl/runChoices', target);
  const ahead = stages.filter(({ commands }) => commands.includes('pawl.resumeTo'));
  if (ahead.length === 0)
    throw new Error(`Every stage of run ${target.run.id} has begun. Resume it to its end.`);
  const choices = ahead.map(({ id }) => ({ value: id, label: id }));
  return choose(`Resume ${target.run.name}`, 'Choose the stage to pause after', choices);
}

export async function pause(context: Context, target: RunTarget): Promise<void> {
  const done = await call<RunSummary>(context, await onRun(context, 'pause', target));
  if (done?.reply.status === 'running')
    notify('info', aboutRun(target.run, `${done.reply.name} will pause at its next checkpoint.`));
}

export async function cancel(context: Context, target: RunTarget): Promise<void> {
  await driveRun(context, 'cancel', target);
}
