// VS Code waits a moment before it asks for lenses, and forgets to ask if the editor loses the focus meanwhile.
// The lenses would then stay missing, or say "Running" of a run that has ended.
import * as vscode from 'vscode';

/** How long to wait before each reminder. They end, since a person may have turned lenses off. */
const DELAYS_MS = [1000, 1000, 2000, 4000];

export class LensRefresh {
  private readonly outdated = new Set<vscode.TextDocument>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly remind: (document: vscode.TextDocument) => void) {}

  /** Reminds VS Code of each visible document until it has asked for that document's lenses. */
  expect(): void {
    this.outdated.clear();
    for (const { document } of vscode.window.visibleTextEditors) this.outdated.add(document);
    this.remindAfter(DELAYS_MS);
  }

  asked(document: vscode.TextDocument): void {
    this.outdated.delete(document);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private remindAfter([delay, ...later]: number[]): void {
    clearTimeout(this.timer);
    if (delay === undefined || this.outdated.size === 0) return;
    this.timer = setTimeout(() => {
      for (const document of this.outdated) this.remind(document);
      this.remindAfter(later);
    }, delay);
  }
}
