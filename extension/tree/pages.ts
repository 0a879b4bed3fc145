// How much of each long list the Runs view shows.
import * as vscode from 'vscode';
import { Row } from './row';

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
