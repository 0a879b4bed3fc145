import * as vscode from 'vscode';
import type { CriterionSummary, RunSummary, StageStatus } from '../server/protocol';

export type Status = RunSummary['status'] | StageStatus | CriterionSummary['verdict'];

/** The colours are those of the Testing view, which every theme has. */
export const ICONS: Record<Status, [icon: string, colour: string]> = {
  pending: ['circle-large-outline', 'testing.iconUnset'],
  running: ['loading~spin', 'progressBar.background'],
  waiting: ['bell-dot', 'list.warningForeground'],
  passed: ['pass', 'testing.iconPassed'],
  failed: ['error', 'testing.iconFailed'],
  error: ['issues', 'testing.iconErrored'],
  skipped: ['debug-step-over', 'testing.iconSkipped'],
  paused: ['debug-pause', 'debugIcon.pauseForeground'],
  cancelled: ['circle-slash', 'testing.iconSkipped'],
  interrupted: ['warning', 'list.warningForeground'],
};

export function iconOf(standing: Status): vscode.ThemeIcon {
  const [icon, colour] = ICONS[standing];
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
}
