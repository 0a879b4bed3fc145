// One row of the Runs view.
import * as vscode from 'vscode';
import type { Sign } from '../../server/protocol';
import { brief, escapeLabel } from '../text';

export interface RowSpec {
  /** Stable across refreshes, so that the row stays expanded and selected. */
  id: string;
  /** The menus in package.json choose their inline actions by this. */
  kind: 'pipeline' | 'run' | 'request' | 'stage' | 'checkpoint' | 'other';
  label: string;
  icon?: vscode.ThemeIcon;
  description?: string;
  /** More for the tooltip. */
  notes?: (string | null | false)[];
  /** The commands that apply to it now, each with its target. */
  targets?: Record<string, unknown>;
  click?: [command: string, target: unknown];
  children?: () => Row[] | Promise<Row[]>;
  open?: boolean;
  /** Whether it has failed or waits, or holds what does. The view opens at the first such row. */
  urgent?: boolean;
}

const MOST_IN_TOOLTIP = 2000;

export class Row extends vscode.TreeItem {
  readonly targets: Record<string, unknown>;
  readonly children: RowSpec['children'];
  readonly urgent: boolean;
  parent: Row | undefined;

  constructor(spec: RowSpec) {
    const { id, kind, label, icon, description, notes = [], targets = {}, click, children, open } = spec;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    super(brief(label), children ? (open ? Expanded : Collapsed) : None);
    this.id = id;
    this.iconPath = icon;
    this.description = description && brief(description);
    const lines = [label, description, ...notes].filter(Boolean).join('\n');
    this.tooltip = escapeLabel(
      lines.length > MOST_IN_TOOLTIP ? `${lines.slice(0, MOST_IN_TOOLTIP)}…` : lines,
    );
    // A screen reader would otherwise read all of the tooltip.
    this.accessibilityInformation = { label: brief([label, description].filter(Boolean).join(', ')) };
    this.contextValue = [kind, ...Object.keys(targets)].join(' ');
    this.command = click && { title: '', command: click[0], arguments: [click[1]] };
    this.targets = targets;
    this.urgent = spec.urgent ?? false;
    this.children =
      children && (async () => (await children()).map((child) => Object.assign(child, { parent: this })));
  }
}

/** VS Code heeds `open` only for a row that it has not seen, so the row's id changes with it. */
export function reopened(id: string, open: boolean): Pick<RowSpec, 'id' | 'open'> {
  return { id: open ? `${id}\nopen` : id, open };
}

export function each(commands: string[], target: unknown): Record<string, unknown> {
  return Object.fromEntries(commands.map((command) => [command, target]));
}

// How much of each long list the Runs view shows.

const PAGE = 50;

export interface More {
  list: string;
  limit: number;
}

export class Pages {
  private readonly limits = new Map<string, number>();

  limit(list: string, first = PAGE): number {
    return this.limits.get(list) ?? first;
  }

  extend({ list, limit }: More): void {
    this.limits.set(list, limit);
  }

  /** The row that ends a list of which only some are shown. */
  more(list: string, shown: number, total: number): Row[] {
    if (shown >= total) return [];
    const more: More = { list, limit: this.limit(list, shown) + PAGE };
    return [
      new Row({
        id: `${list}\nmore`,
        kind: 'other',
        label: 'Show More',
        description: `${shown} of ${total}`,
        icon: new vscode.ThemeIcon('ellipsis'),
        click: ['pawl.runs.more', more],
      }),
    ];
  }

  /** A page of rows, plus up to a page of the items beyond it that `standsOut` picks. */
  rows<Item>(
    list: string,
    items: Item[],
    row: (item: Item) => Row,
    standsOut?: (item: Item) => boolean,
  ): Row[] {
    const limit = this.limit(list);
    const beyond = standsOut ? items.slice(limit).filter(standsOut).slice(0, PAGE) : [];
    const shown = [...items.slice(0, limit), ...beyond];
    return [...shown.map(row), ...this.more(list, shown.length, items.length)];
  }
}

/** The colours are those of the Testing view, which every theme has. */
export const ICONS: Record<Sign, [icon: string, colour: string]> = {
  pending: ['circle-large-outline', 'testing.iconUnset'],
  running: ['loading~spin', 'progressBar.background'],
  waiting: ['bell-dot', 'list.warningForeground'],
  passed: ['pass', 'testing.iconPassed'],
  qualified: ['warning', 'list.warningForeground'],
  stale: ['history', 'list.warningForeground'],
  changed: ['edit', 'list.warningForeground'],
  advisory: ['info', 'list.warningForeground'],
  limited: ['watch', 'list.warningForeground'],
  pausing: ['debug-pause', 'progressBar.background'],
  cancelling: ['circle-slash', 'progressBar.background'],
  failed: ['error', 'testing.iconFailed'],
  error: ['issues', 'testing.iconErrored'],
  skipped: ['debug-step-over', 'testing.iconSkipped'],
  paused: ['debug-pause', 'debugIcon.pauseForeground'],
  cancelled: ['circle-slash', 'testing.iconSkipped'],
  interrupted: ['warning', 'list.warningForeground'],
};

export function iconOf(standing: Sign): vscode.ThemeIcon {
  const [icon, colour] = ICONS[standing];
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
}
