// One pipeline's graph in an editor tab. It asks the server only while it can be seen.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { GraphView } from '../../server/protocol';
import type { Context } from '../context';
import { notify } from '../prompts';
import { register } from '../register-command';
import { revealBeside } from '../reveal';
import type { FromPage, Subject, ToPage } from './messages';

class GraphPanel {
  private view: GraphView | null = null;
  private isStale = false;
  private isAsking = false;
  private isClosed = false;

  constructor(
    private readonly context: Context,
    private readonly panel: vscode.WebviewPanel,
    private subject: Subject,
  ) {
    const { extension, pipelines } = context;
    const assets = vscode.Uri.joinPath(extension.extensionUri, 'dist', 'graph');
    panel.iconPath = vscode.Uri.joinPath(extension.extensionUri, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    const subscriptions = [
      panel.webview.onDidReceiveMessage((message: FromPage) => this.onMessage(message)),
      panel.onDidChangeViewState(() => this.refresh()),
      // A file that is not a listed pipeline gets no change events of its own, so any change refreshes it.
      pipelines.onDidChange(
        (uris) => (uris.includes(subject.uri) || !pipelines.get(subject.uri)) && this.refresh(),
      ),
    ];
    panel.onDidDispose(() => {
      this.isClosed = true;
      for (const subscription of subscriptions) subscription.dispose();
    });
    panel.webview.html = html(panel.webview, assets);
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.panel.reveal();
    void this.refresh();
  }

  private async onMessage(message: FromPage): Promise<void> {
    if (message.type === 'ready') return this.refresh();
    const stages = this.view?.layout.nodes.flatMap((node) =>
      node.kind === 'more' ? node.stages : node.stage,
    );
    const location = stages?.find(({ id }) => id === message.stage)?.location;
    if (location) await revealBeside(location, this.panel.viewColumn);
    else notify('info', `Stage ${message.stage} cannot be found in the pipeline as it is now.`);
  }

  /** Redraws the graph. Changes that come during a request lead to a single further request. */
  private async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.isStale && !this.isClosed && this.panel.visible) {
      this.isStale = false;
      const message = await this.ask();
      if (this.isClosed) break;
      this.view = message.view ?? this.view;
      if (message.view) this.panel.title = `Graph: ${message.view.name}`;
      void this.panel.webview.postMessage(message);
    }
    this.isAsking = false;
  }

  private async ask(): Promise<ToPage> {
    const { subject } = this;
    try {
      const view = await this.context.server.ask('pawl/graph', subject);
      return { subject, view, note: this.noteOn(view) };
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return { subject, view: null, note: `The graph could not be drawn: ${reason}` };
    }
  }

  private noteOn(view: GraphView | null): string {
    const { uri, dir } = this.subject;
    const pipeline = this.context.pipelines.get(uri);
    if (!view && !pipeline) return 'This file has gone, or is no longer a pipeline.';
    if (!view || pipeline?.valid === false)
      return 'The pipeline has errors. The graph follows it again once they are fixed.';
    if (!vscode.workspace.isTrusted) return 'Runs are shown once you trust this workspace.';
    if (dir && view.run?.run.dir !== dir) return 'The run that you chose has gone, or cannot be read.';
    return view.run?.outdated ? 'The pipeline has changed since this run started.' : '';
  }
}

// The command that shows a graph, its button in a pipeline's editor, and graphs that a reload brings back.

const VIEW_TYPE = 'pawl.graph';

export function registerGraph(context: Context): vscode.Disposable[] {
  const { pipelines } = context;
  const graphs = new Map<string, GraphPanel>();

  function track(panel: vscode.WebviewPanel, subject: Subject): void {
    const graph = new GraphPanel(context, panel, subject);
    graphs.set(subject.uri, graph);
    panel.onDidDispose(() => graphs.get(subject.uri) === graph && graphs.delete(subject.uri));
  }

  /** From the editor's title button, `target` is the file's URI. */
  async function show(target?: Subject | vscode.Uri): Promise<void> {
    const given = target instanceof vscode.Uri ? { uri: String(target) } : target;
    const uri = given?.uri ?? (await pipelines.pick('Show Graph'));
    if (!uri) return;
    const subject = { uri, dir: given?.dir };
    const graph = graphs.get(uri);
    if (graph) graph.show(subject);
    else track(vscode.window.createWebviewPanel(VIEW_TYPE, 'Graph', vscode.ViewColumn.Beside), subject);
  }

  return [
    register('pawl.showGraph', show, { harmless: true }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      async deserializeWebviewPanel(panel, state: { subject?: Subject } | undefined) {
        if (!state?.subject) return void panel.dispose();
        await pipelines.list();
        track(panel, state.subject);
      },
    }),
    pipelines.onDidChange(() => {
      // `resourcePath` is spelt one way for a local file, and another for a remote one.
      const paths = pipelines.all
        .map(({ uri }) => vscode.Uri.parse(uri))
        .flatMap(({ path, fsPath }) => [path, fsPath]);
      void vscode.commands.executeCommand('setContext', 'pawl.graphPaths', paths);
    }),
  ];
}

// The graph's empty page. No text of the user's is ever written into it: that arrives in messages.

function html(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pipeline graph</title>
<link rel="stylesheet" href="${address('style.css')}">
</head>
<body>
<header>
  <div class="heading"><h1><span id="name"></span> <span id="run"></span></h1><p id="status" role="status"></p></div>
  <div class="tools" role="group" aria-label="Zoom">
    <button id="out" type="button" title="Zoom out (-)" aria-label="Zoom out">−</button>
    <button id="in" type="button" title="Zoom in (+)" aria-label="Zoom in">+</button>
    <button id="fit" type="button" title="Fit the whole graph (0)">Fit</button>
  </div>
</header>
<p id="note" role="status"></p>
<main id="viewport" tabindex="-1">
  <div id="canvas">
    <svg id="lines" aria-hidden="true">
      <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
      <g id="edges"></g>
    </svg>
    <div id="stages" role="group" aria-label="Stages. Arrow keys follow the edges, and Enter shows a stage's source."></div>
  </div>
</main>
<script nonce="${nonce}" src="${address('main.js')}"></script>
</body>
</html>`;
}
