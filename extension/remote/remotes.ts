// Fetches the runs of the named remote with the command line, and tells the server which to show.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { withoutPasswords } from '../../runtime/git/remote/passwords';
import type { RunSummary } from '../../server/protocol';
import { type Cli, parseReply } from '../cli';
import type { Pipelines } from '../pipelines';
import type { Server } from '../server';
import { remoteFor, SETTING } from './setting';

/** A list of this age is fetched again when the window gets the focus, and a list of that age is marked. */
const REFETCH_MS = 60_000;
const OLD_MS = 10 * 60_000;

export type ListedRun = RunSummary | { id: string; dir: string; status: 'damaged'; reason: string };

/** What one store knows of its remote. */
export interface Listing {
  folder: string;
  /** As it was given, and with no password. */
  remote: string;
  name: string;
  /** Those that the remote has more of than this clone, and when they were last fetched. */
  runs: ListedRun[];
  fetched?: string;
  isOld: boolean;
  /** Why the latest fetch failed. */
  problem?: string;
  fetching?: Promise<void>;
}

export class Remotes implements vscode.Disposable {
  listings: Listing[] = [];
  /** The folders of the runs whose pipeline the workspace lacks. */
  strays: string[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly subscriptions: vscode.Disposable;
  private readonly timers = new Map<Listing, NodeJS.Timeout>();
  private tried = 0;
  private known = '';

  constructor(
    private readonly server: Server,
    private readonly pipelines: Pipelines,
    private readonly cli: Cli,
  ) {
    const refresh = (): void => void this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      server.onDidRestart(() => {
        this.known = '';
      }),
      pipelines.onDidChange(() => {
        const uris = pipelines.all.map(({ uri }) => uri).join('\n');
        if (uris !== this.known) refresh();
        this.known = uris;
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && refresh()),
      vscode.window.onDidChangeWindowState(
        ({ focused }) => focused && Date.now() - this.tried > REFETCH_MS && refresh(),
      ),
    );
  }

  async refresh(): Promise<void> {
    this.tried = Date.now();
    const isNamed = this.pipelines.all.some(({ uri }) => remoteFor(dirname(vscode.Uri.parse(uri).fsPath)));
    if (!isNamed && this.listings.length === 0) return;
    const folders = isNamed ? await this.server.ask('pawl/storeFolders', {}) : [];
    this.listings = folders.flatMap((folder) => {
      const remote = remoteFor(folder);
      if (remote === undefined) return [];
      const known = this.listings.find((each) => each.folder === folder && each.remote === remote);
      return known ?? { folder, remote, name: withoutPasswords(remote), runs: [], isOld: false };
    });
    for (const listing of this.listings) listing.fetching ??= this.fetch(listing);
    this.changes.fire();
    // With no remote any more, its runs must go too.
    if (this.listings.some(({ fetched }) => !fetched) || !isNamed) await this.showRuns();
    await Promise.all(this.listings.map(({ fetching }) => fetching));
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.subscriptions.dispose();
  }

  /** The command line asks for no password, and ends a git that has gone silent. */
  private async fetch(listing: Listing): Promise<void> {
    try {
      const exit = await this.cli.start(listing.folder, ['list', '--json', `--remote=${listing.remote}`]);
      const reply = parseReply<{ runs: ListedRun[] }>(exit.stdout);
      if (!reply || 'error' in reply) throw new Error(reply?.error.message ?? "Pawl's process ended early.");
      listing.runs = reply.runs.filter(({ dir }) => basename(dirname(dir)) === 'views');
      listing.fetched = new Date().toISOString();
      listing.problem = undefined;
      this.markOldLater(listing);
      await this.showRuns();
    } catch (error) {
      listing.problem = error instanceof Error ? error.message : String(error);
    } finally {
      listing.fetching = undefined;
      this.changes.fire();
    }
  }

  private markOldLater(listing: Listing): void {
    listing.isOld = false;
    clearTimeout(this.timers.get(listing));
    const mark = (): void => {
      listing.isOld = true;
      this.changes.fire();
    };
    this.timers.set(listing, setTimeout(mark, OLD_MS));
  }

  private async showRuns(): Promise<void> {
    const readable = this.listings.flatMap(({ runs }) => runs).filter(({ status }) => status !== 'damaged');
    this.strays = await this.server.ask('pawl/showViews', { dirs: readable.map(({ dir }) => dir) });
  }
}
