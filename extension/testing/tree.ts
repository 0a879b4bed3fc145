// The gates of pipelines, and their criteria, as the items of the Testing view. Nothing holds the gates, since VS Code
// would tick a pipeline or a group for one gate that has passed.
import * as vscode from 'vscode';
import type { CriterionView, StageView } from '../../server/protocol';
import { rangeOf } from '../reveal';
import { escapeLabel } from '../text';

export interface Gate {
  /** The pipeline's URI. */
  uri: string;
  view: StageView;
  item: vscode.TestItem;
  /** In the order of `view.criteria`. */
  criteria: vscode.TestItem[];
}

export class TestTree {
  /** The criteria that have the icon of a verdict. */
  readonly marked = new WeakSet<vscode.TestItem>();
  private readonly gates = new Map<string, Gate[]>();
  private readonly names = new Map<string, string>();
  private readonly notes = new WeakMap<vscode.TestItem, string>();

  constructor(private readonly controller: vscode.TestController) {}

  get uris(): string[] {
    return [...this.gates.keys()];
  }

  gatesOf(uri: string): Gate[] {
    return this.gates.get(uri) ?? [];
  }

  /** Rebuilds a pipeline's items. Existing items are reused, so that they keep their results. */
  update(uri: string, name: string, stages: StageView[]): void {
    const { items } = this.controller;
    const gates = stages
      .filter(({ criteria }) => criteria.length > 0)
      .map((view, index): Gate => {
        const item = this.item(items, `${uri} ${view.stage}`, view.location.uri);
        const criteria = this.criteria(item, view.criteria);
        item.sortText = `${uri} ${position(index)}`;
        item.children.replace(criteria);
        items.add(item);
        return { uri, view, item, criteria };
      });
    const kept = new Set(gates.map(({ item }) => item.id));
    for (const { item } of this.gatesOf(uri)) if (!kept.has(item.id)) items.delete(item.id);
    if (gates.length > 0) this.gates.set(uri, gates);
    else this.gates.delete(uri);
    this.names.set(uri, name);
    for (const gate of [...this.gates.values()].flat()) this.label(gate);
  }

  /** Says in an item's label what its icon cannot. A description would be cut first, and read out in the label's place. */
  note(item: vscode.TestItem, note: string): void {
    this.notes.set(item, note);
    const gate = [...this.gates.values()].flat().find((each) => each.item === (item.parent ?? item));
    if (gate) this.label(gate);
  }

  /** The gates to check for a request. Selecting one criterion selects its whole gate. */
  select({ include, exclude = [] }: vscode.TestRunRequest): Gate[] {
    const isIn = (items: readonly vscode.TestItem[], item?: vscode.TestItem): boolean =>
      item !== undefined && (items.includes(item) || isIn(items, item.parent));
    const isWanted = (item: vscode.TestItem): boolean =>
      (!include || isIn(include, item)) && !isIn(exclude, item);
    return [...this.gates.values()].flat().filter(({ criteria }) => criteria.some(isWanted));
  }

  private label({ uri, view, item, criteria }: Gate): void {
    const set = (on: vscode.TestItem, ...parts: (string | undefined)[]): void => {
      on.label = escapeLabel(parts.filter(Boolean).join(' · ').replace(/\s+/g, ' '));
    };
    set(
      item,
      this.gates.size > 1 ? `${this.names.get(uri)}: ${view.stage}` : view.stage,
      this.notes.get(item),
    );
    for (const [index, each] of criteria.entries())
      set(each, this.notes.get(each), view.criteria[index]?.label);
  }

  /** A criterion's id is its text, so that its verdict follows it when it is moved, and goes when it is edited. */
  private criteria(gate: vscode.TestItem, criteria: CriterionView[]): vscode.TestItem[] {
    const seen = new Map<string, number>();
    return criteria.map(({ source, location }, index) => {
      seen.set(source, (seen.get(source) ?? 0) + 1);
      const item = this.item(gate.children, `${source} ${seen.get(source)}`, location.uri);
      // Only criteria are in the gutter, where a stage has its lens.
      item.range = rangeOf(location);
      item.sortText = position(index);
      return item;
    });
  }

  private item(among: vscode.TestItemCollection, key: string, file: string): vscode.TestItem {
    // VS Code joins ids with NUL, which a half-typed file may hold.
    const id = key.replaceAll('\0', '');
    const uri = vscode.Uri.parse(file);
    const known = among.get(id);
    return String(known?.uri) === String(uri) && known ? known : this.controller.createTestItem(id, '', uri);
  }
}

function position(index: number): string {
  return String(index).padStart(6, '0');
}
