// Every message and question goes through here, so that users' text always stays text.
import * as vscode from 'vscode';
import { plain } from './text';

export type Tone = 'info' | 'warning' | 'error';
export type Buttons = Record<string, () => unknown>;

const SHOW: Record<Tone, (message: string, ...buttons: string[]) => Thenable<string | undefined>> = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Does not wait: a notification may stay unanswered for ever. */
export function notify(tone: Tone, message: string, buttons: Buttons = {}): void {
  void SHOW[tone](plain(message), ...Object.keys(buttons)).then((title) => title && buttons[title]?.());
}

export interface Choice<Value> {
  value: Value;
  label: string;
  description?: string;
  detail?: string;
}

export async function choose<Value>(
  title: string,
  placeHolder: string,
  choices: Choice<Value>[],
): Promise<Value | undefined> {
  const items = choices.map(({ value, label, description, detail }) => ({
    value,
    label: plain(label),
    description: description && plain(description),
    detail: detail && plain(detail),
  }));
  const options = { title: plain(title), placeHolder, matchOnDescription: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.value;
}

/** A dialog, for a choice that needs more explaining than a list has room for. */
export function decide(message: string, detail: string, buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(plain(message), { modal: true, detail: plain(detail) }, ...buttons);
}

interface Question {
  title: string;
  prompt: string;
  placeHolder?: string;
  value?: string;
  valueSelection?: [number, number];
  /** Says what is wrong with a text, or null. */
  check?: (text: string) => string | null | Promise<string | null>;
}

export function type({ title, prompt, check, ...rest }: Question): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    ...rest,
    title: plain(title),
    prompt: plain(prompt),
    ignoreFocusOut: true,
    async validateInput(text) {
      const problem = await check?.(text);
      return problem && plain(problem);
    },
  });
}

export function busy<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: plain(title) },
    () => work,
  );
}

/** The only folder of the workspace, or the one that the person chooses. */
export async function pickFolder(title: string): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0)
    notify('info', "Open your project's folder first.", {
      'Open Folder': () => vscode.commands.executeCommand('vscode.openFolder'),
    });
  if (folders.length <= 1) return folders[0]?.uri.fsPath;
  const choices = folders.map(({ name, uri }) => ({
    value: uri.fsPath,
    label: name,
    description: uri.fsPath,
  }));
  return choose(title, 'Choose a folder', choices);
}
