// The command that shows a graph, its button in a pipeline's editor, and graphs that a reload brings back.
import * as vscode from 'vscode';
import type { Context } from '../context';
import { register } from '../register-command';
import type { Subject } from './messages';
import { GraphPanel } from './panel';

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
