// The manual's pages, which the package and the extension both have in docs/, beside dist/.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundle } from '../runtime/system/installation';

const FOLDER = join(dirname(bundle('cli')), '..', 'docs');

/** The guides come first, as in the index. */
export function pageNames(): string[] {
  return ['guides/', ''].flatMap((folder) =>
    readdirSync(join(FOLDER, folder))
      .filter((file) => file.endsWith('.md'))
      .map((file) => folder + file.slice(0, -'.md'.length))
      .sort(),
  );
}

/** `name` must be one of `pageNames()`. Tables lose their padding, which makes rows wider than any screen. */
export function readPage(name: string): string {
  return readFileSync(join(FOLDER, `${name}.md`), 'utf8').replace(/^\|.*\|$/gm, (row) =>
    row
      .replace(/ {2,}\|/g, ' |')
      .replace(/\| {2,}/g, '| ')
      .replace(/(?<=\| :?)-{4,}(?=:? \|)/g, '---'),
  );
}

export function titleOf(name: string): string {
  return /^# (.*)/m.exec(readPage(name))?.[1] ?? name;
}
