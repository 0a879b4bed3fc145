// Whether Enter takes the open suggestion or starts a line. VS Code always takes it, so `cwd: .` would become
// `cwd: .github`, and `npm test` would become `npm tests` where the file has that word.
import * as vscode from 'vscode';
import type { Suggestions } from '../server';

/**
 * The keybindings read a context key, so that Enter never waits for the extension and keys stay in order.
 * It is set before a list shows, and does not depend on what is typed into that list, which it could lag behind.
 */
export class EnterKey {
  /** The language of the pipeline in whose open list Enter starts a line, unless the person chooses. */
  private language: string | undefined;
  /** Whether the person has asked for the list, or moved in it, since the last edit. */
  private choosing = false;
  private applied: string | undefined;

  async beforeShowing({ document, version, before, after, triggerKind, items }: Suggestions): Promise<void> {
    const endsLine = /^\s*(?:#|$)/.test(after);
    // A key without its colon is never complete, nor is a value before its closing bracket or quote.
    const offersKeys = items.some(({ kind }) => kind === vscode.CompletionItemKind.Property);
    this.language = endsLine && !offersKeys ? document.languageId : undefined;
    // After a space, a list opens by itself only through a trigger character.
    this.choosing =
      triggerKind === vscode.CompletionTriggerKind.Invoke &&
      before.endsWith(' ') &&
      version === document.version;
    await this.apply();
  }

  async setChoosing(choosing: boolean): Promise<void> {
    this.choosing = choosing;
    await this.apply();
  }

  /** Leaves Enter to VS Code. */
  async release(): Promise<void> {
    this.language = undefined;
    await this.apply();
  }

  private async apply(): Promise<void> {
    const language = this.choosing ? undefined : this.language;
    if (language === this.applied) return;
    this.applied = language;
    // By language, so that the keys work as usual in other editors of the window, such as a commit's message.
    await vscode.commands.executeCommand('setContext', 'pawl.enterStartsLine', language ? [language] : []);
  }
}
