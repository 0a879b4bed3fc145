// The commands that lead to a run which works elsewhere, and that describe its work.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { openFolder } from '../outcome';
import { choose, notify, withProgress } from '../prompts';
import { remoteFlags } from '../remote/setting';
import { placeText } from '../text';

export async function openWorktree(_context: Context, { run }: RunTarget): Promise<void> {
  const folder = run.place?.folder ?? run.workspace;
  if (!existsSync(folder))
    return notify('warning', `The worktree of run ${run.id} is gone. Show Changes still has its work.`);
  await openFolder(folder)();
}

export async function copyDescription({ server, cli }: Context, target: RunTarget): Promise<void> {
  const { id, name } = target.run;
  const cwd = await server.ask('pawl/runFolder', target);
  const args = ['report', '--format', 'pr', ...remoteFlags(target.run), '--', id];
  const { code, stdout, stderr } = await withProgress(`Pawl: ${name}`, cli.start(cwd, args));
  if (code !== 0) throw new Error(`Nothing was copied. ${stderr.replace(/^error: /, '')}`);
  await vscode.env.clipboard.writeText(stdout);
  notify('info', `Copied the description of run ${id}, for a pull request.`);
}

/** Offers all that can be done with a run. */
export async function showRun({ server, pipelines }: Context, target?: RunTarget): Promise<void> {
  if (!target) return;
  const { id, name, dir } = target.run;
  for (const { uri } of pipelines.all) {
    const whole = await server.ask('pawl/run', { uri, dir });
    if (!whole) continue;
    const choices = [
      ...whole.actions.map(({ title, command, target }) => ({
        value: [command, target] as const,
        label: title,
        description: 'request' in target ? `${target.request.stage}: ${target.request.message}` : undefined,
      })),
      { value: ['pawl.showGraph', { uri, dir }] as const, label: 'Graph' },
    ];
    const title = `${name}, run ${id} · ${placeText(whole.run)}`;
    const chosen = await choose<readonly [string, unknown]>(title, whole.label, choices);
    if (chosen) await vscode.commands.executeCommand(...chosen);
    return;
  }
  notify('warning', `Run ${id} of ${name} is gone or damaged.`);
}
