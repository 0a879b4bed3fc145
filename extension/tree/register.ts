// The Runs view. It asks the server only for the rows that are open.
import * as vscode from 'vscode';
import { count } from '../../compiler/reporting/wording';
import type { Context } from '../context';
import { register } from '../register-command';
import { waitingIn } from '../requests';
import { pipelineRow } from './pipeline-rows';
import { type More, Pages, type Row } from './row';

export function registerTree({ server, pipelines }: Context): vscode.Disposable[] {
  const pages = new Pages();
  const changes = new vscode.EventEmitter<undefined>();
  const roots = (): Row[] => {
    // With no rows, VS Code shows the view's welcome text, which asks for trust.
    const all = vscode.workspace.isTrusted ? pipelines.all : [];
    return all.map((pipeline) => pipelineRow({ server, pages }, pipeline, all.length === 1));
  };
  const view = vscode.window.createTreeView<Row>('pawl.runs', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : roots()),
    },
  });

  function refresh(): void {
    const { length } = waitingIn(pipelines);
    view.badge = { value: length, tooltip: `${count(length, 'request')} waiting` };
    changes.fire(undefined);
  }
  return [
    view,
    changes,
    pipelines.onDidChange(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    register<More>('pawl.runs.more', (more) => {
      if (more) pages.extend(more);
      refresh();
    }),
  ];
}
