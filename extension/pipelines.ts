// The workspace's pipelines and their current runs, kept up to date for every view.
import * as vscode from 'vscode';
import type { PipelineView } from '../server/protocol';
import { PipelineFiles } from './files';
import { choose, notify } from './prompts';
import type { Server } from './server';

export class Pipelines implements vscode.Disposable {
  private readonly views = new Map<string, PipelineView>();
  private readonly changes = new vscode.EventEmitter<string[]>();
  /** Gives the URIs of the pipelines that have changed, come or gone, or whose runs have. */
  readonly onDidChange = this.changes.event;
  private readonly files = new PipelineFiles(() => void this.list());
  private readonly subscriptions: vscode.Disposable[];
  private listed = false;
  /** The pipelines to ask about once the answer that is on its way has come. */
  private readonly stale = new Set<string>();
  private refreshing: Promise<void> | undefined;

  constructor(private readonly server: Server) {
    this.subscriptions = [
      this.files,
      this.changes,
      server.onDidChange((uris) => void this.refresh(uris)),
      server.onDidRestart(() => void this.list()),
    ];
    void this.list();
  }

  get all(): PipelineView[] {
    return [...this.views.values()].sort((a, b) => a.uri.localeCompare(b.uri));
  }

  get(uri: string): PipelineView | undefined {
    return this.views.get(uri);
  }

  /** Refreshes the list. The server is not started until the workspace has a pipeline. */
  async list(): Promise<void> {
    const uris = await this.files.find();
    this.listed ||= uris.length > 0;
    if (!this.listed) return;
    await this.server.tell('pawl/setPipelines', { uris });
    await this.refresh([...this.views.keys(), ...uris]);
  }

  /** The pipeline in the active editor, the only one, or the one that the user chooses. */
  async pick(title: string): Promise<string | undefined> {
    await this.list();
    const active = vscode.window.activeTextEditor?.document.uri.toString();
    if (active && this.views.has(active)) return active;
    const { all } = this;
    if (all.length === 0) {
      notify('info', 'This workspace has no pipeline.', {
        'New Pipeline': () => vscode.commands.executeCommand('pawl.newPipeline'),
      });
    }
    if (all.length <= 1) return all[0]?.uri;
    const choices = all.map(({ uri, name }) => ({
      value: uri,
      label: name,
      description: vscode.workspace.asRelativePath(vscode.Uri.parse(uri)),
    }));
    return choose(title, 'Choose a pipeline', choices);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private refresh(uris: string[]): Promise<void> {
    for (const uri of uris) this.stale.add(uri);
    this.refreshing ??= this.drain().finally(() => {
      this.refreshing = undefined;
    });
    return this.refreshing;
  }

  private async drain(): Promise<void> {
    while (this.stale.size > 0) {
      const uris = [...this.stale];
      this.stale.clear();
      const views = await this.server.ask('pawl/pipelines', { uris });
      for (const uri of uris) this.views.delete(uri);
      for (const view of views) this.views.set(view.uri, view);
      void vscode.commands.executeCommand('setContext', 'pawl.hasPipelines', this.views.size > 0);
      this.changes.fire(uris);
    }
  }
}
