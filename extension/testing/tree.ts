// Pipelines, their stages that have gates, and their criteria, as the items of the Testing view.
import * as vscode from 'vscode';
import { groupBy } from '../../compiler/group-by';
import type { CriterionView, StageView } from '../../server/protocol';
import { rangeOf } from '../reveal';
import { escapeLabel } from '../text';

export interface Gate {
  /** The pipeline's URI. */
  uri: string;
  view: StageView;
  /** In the order of `view.criteria`. */
  criteria: vscode.TestItem[];
}

export class TestTree {
  private readonly gates = new Map<string, Gate[]>();

  constructor(private readonly controller: vscode.TestController) {}

  get uris(): string[] {
    return [...this.gates.keys()];
  }

  gatesOf(uri: string): Gate[] {
    return this.gates.get(uri) ?? [];
  }

  /** Rebuilds a pipeline's items. Existing items are reused, so that they keep their results. */
  update(uri: string, name: string, stages: StageView[]): void {
    const inside = groupBy(stages, ({ parent }) => parent);
    const gates: Gate[] = [];

    const build = (parent: vscode.TestItem, view: StageView): vscode.TestItem[] => {
      const label = view.stage.slice(view.stage.lastIndexOf('/') + 1);
      const item = this.item(parent.children, view.stage, label, view.location.uri);
      const children = (inside.get(view.stage) ?? []).flatMap((child) => build(item, child));
      const criteria = this.criteria(item, view.criteria);
      if (criteria.length > 0) gates.push({ uri, view, criteria });
      return fill(item, [...children, ...criteria]) ? [item] : [];
    };

    const root = this.item(this.controller.items, uri, name, uri);
    root.description = escapeLabel(vscode.workspace.asRelativePath(vscode.Uri.parse(uri)));
    const children = (inside.get(null) ?? []).flatMap((stage) => build(root, stage));
    if (fill(root, children)) {
      this.controller.items.add(root);
      this.gates.set(uri, gates);
    } else {
      this.controller.items.delete(uri);
      this.gates.delete(uri);
    }
  }

  /** The gates to check for a request. Selecting one criterion selects its whole gate. */
  select({ include, exclude = [] }: vscode.TestRunRequest): Gate[] {
    const isIn = (items: readonly vscode.TestItem[], item?: vscode.TestItem): boolean =>
      item !== undefined && (items.includes(item) || isIn(items, item.parent));
    const isWanted = (item: vscode.TestItem): boolean =>
      (!include || isIn(include, item)) && !isIn(exclude, item);
    return [...this.gates.values()].flat().filter(({ criteria }) => criteria.some(isWanted));
  }

  /** A criterion's id is its text, so that its verdict stays with it when others are added or moved. */
  private criteria(stage: vscode.TestItem, criteria: CriterionView[]): vscode.TestItem[] {
    const seen = new Map<string, number>();
    return criteria.map(({ label, evidence, location }) => {
      const key = JSON.stringify([evidence, label]);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const item = this.item(stage.children, `${key}${seen.get(key)}`, label, location.uri);
      // Only criteria are in the gutter: VS Code would tick a stage for one pass, while its approval is still to come.
      item.range = rangeOf(location);
      return item;
    });
  }

  private item(among: vscode.TestItemCollection, key: string, label: string, file: string): vscode.TestItem {
    // VS Code joins ids with NUL, which a half-typed file may hold.
    const id = key.replaceAll('\0', '');
    const uri = vscode.Uri.parse(file);
    const known = among.get(id);
    const item =
      String(known?.uri) === String(uri) && known ? known : this.controller.createTestItem(id, '', uri);
    item.label = escapeLabel(label.replace(/\s+/g, ' '));
    return item;
  }
}

/** Sets an item's children in order. False if there are none. */
function fill(item: vscode.TestItem, children: vscode.TestItem[]): boolean {
  for (const [index, child] of children.entries()) child.sortText = String(index).padStart(6, '0');
  item.children.replace(children);
  return children.length > 0;
}
