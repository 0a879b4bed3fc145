// The status bar item, which shows the run that most needs attention.
import * as vscode from 'vscode';
import type { RunView } from '../server/protocol';
import type { Context } from './context';
import { brief, escapeLabel, placeText } from './text';
import { ICONS } from './tree/row';

function urgency({ run, waiting }: RunView): number {
  if (waiting.length > 0) return 2;
  return run.status === 'running' ? 1 : 0;
}

export function registerStatus({ pipelines }: Context): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('runs', vscode.StatusBarAlignment.Left);
  item.name = 'Pawl';
  item.command = 'pawl.runs.focus';

  function update(): void {
    const runs = pipelines.all
      .flatMap((pipeline) => pipeline.runs)
      .sort((a, b) => urgency(b) - urgency(a) || b.updated.localeCompare(a.updated));
    const [first, ...others] = runs;
    if (!first) return void item.hide();
    const active = others.filter((run) => urgency(run) > 0);
    const asks = first.waiting.length > 0;
    const [icon] = ICONS[asks ? 'waiting' : first.sign];
    const [standing = ''] = first.label.split(' · ');
    const place = first.run.place ? ` · ${brief(first.run.place.short, 24)}` : '';
    const text = `${brief(first.run.name, 24)}: ${brief(standing, 60)}${place}${active.length > 0 ? ` (+${active.length})` : ''}`;
    item.text = `$(${icon}) ${text}`;
    item.accessibilityInformation = { label: `Pawl, ${text}` };
    item.tooltip = [first, ...active]
      .map(({ run, label, spent }) =>
        escapeLabel(`${run.name}: ${label} · ${placeText(run)}${spent && `\n${spent}`}`),
      )
      .join('\n');
    item.backgroundColor = asks ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  }
  return [item, pipelines.onDidChange(update)];
}
