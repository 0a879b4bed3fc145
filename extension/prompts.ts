// Every message and question goes through here, so that a pipeline's text is always escaped.
import * as vscode from 'vscode';
import { forEditor } from '../runtime/errors/editor-wording';
import { escapeLabel } from './text';

export type Tone = 'info' | 'warning' | 'error';
export type Buttons = Record<string, () => unknown>;

const SHOW: Record<Tone, (message: string, ...buttons: string[]) => Thenable<string | undefined>> = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** VS Code shows no more toasts than this at once. */
export const MOST_AT_ONCE = 3;

let answers = 0;

/** How many questions and notifications have been answered or closed. No double click spans one. */
export function answersGiven(): number {
  return answers;
}

async function counted<Answer>(asking: Thenable<Answer>): Promise<Answer> {
  const answer = await asking;
  answers++;
  return answer;
}

/** Does not wait: a notification may stay unanswered for ever. */
export function notify(tone: Tone, message: string, buttons: Buttons = {}): void {
  void counted(SHOW[tone](escapeLabel(forEditor(message)), ...Object.keys(buttons))).then(
    (title) => title && buttons[title]?.(),
  );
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
    label: escapeLabel(label),
    description: description && escapeLabel(description),
    detail: detail && escapeLabel(detail),
  }));
  const options = { title: escapeLabel(title), placeHolder, matchOnDescription: true, ignoreFocusOut: true };
  return (await counted(vscode.window.showQuickPick(items, options)))?.value;
}

/** A dialog, for a choice that needs more explaining than a list has room for. */
export function showDialog(message: string, detail: string, buttons: string[]): Thenable<string | undefined> {
  return counted(
    vscode.window.showWarningMessage(
      escapeLabel(message),
      { modal: true, detail: escapeLabel(forEditor(detail)) },
      ...buttons,
    ),
  );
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

export function askText({ title, prompt, check, ...rest }: Question): Thenable<string | undefined> {
  return counted(
    vscode.window.showInputBox({
      ...rest,
      title: escapeLabel(title),
      prompt: escapeLabel(prompt),
      ignoreFocusOut: true,
      async validateInput(text) {
        const problem = await check?.(text);
        return problem && escapeLabel(problem);
      },
    }),
  );
}

export function withProgress<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: escapeLabel(title) },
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
