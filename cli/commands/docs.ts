import { posix } from 'node:path';
import { didYouMean } from '../../compiler/reporting/suggest';
import type { Context } from '../context';
import { refusal } from '../failure';
import { pageNames, readPage, titleOf } from '../manual';
import { bold } from '../terminal/line';
import { nextLines } from '../views/next-commands';

export function docs(context: Context, [page]: string[]): void {
  const names = pageNames();
  if (page === undefined) listPages(context, names);
  else if (names.includes(page)) context.out.write(readPage(page));
  else {
    // Pages link to each other as `gates.md#refs`.
    const linked = page.replace(/^.*\/|(\.md)?(#.*)?$/g, '');
    const meant = names.find((name) => posix.basename(name) === linked);
    const advice = meant ? `Did you mean "${meant}"?` : didYouMean(linked, names);
    throw refusal('unknown-page', `The manual has no page "${page}".${advice ? ` ${advice}` : ''}`, [
      { args: ['docs'], purpose: 'list the pages' },
    ]);
  }
}

function listPages(context: Context, names: string[]): void {
  const width = Math.max(...names.map(({ length }) => length)) + 2;
  context.out.print([
    ...names.map((name) => [bold(name.padEnd(width)), titleOf(name)]),
    [],
    ...nextLines(context, [{ args: ['docs', 'language'], purpose: 'read one' }]),
  ]);
}
