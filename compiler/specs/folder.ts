// Which files of a folder hold criteria.
import { basename, join } from 'node:path';
import type { Result } from '../diagnostic';
import { isMarkdown, type ListFolder } from '../files/load';
import { SPEC_NAMES } from './ids';

const MOST_FOLDERS = 10_000;
const MOST_FILES = 1000;

/**
 * The files that have a spec's name, at any depth. With none, the folder's own Markdown files, as BMAD's stories are.
 * Paths start from the folder.
 */
export function specFilesIn(folder: string, list: ListFolder): Result<string[]> {
  const [named, loose]: [string[], string[]] = [[], []];
  const folders = [''];
  for (const parent of folders) {
    const entries = list(join(folder, parent));
    if (!entries) return { ok: false, message: `Its folder "${parent}" cannot be read.` };
    for (const { name, isFolder } of entries) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      // OpenSpec keeps its finished changes there.
      if (name === 'archive' && basename(join(folder, parent)) === 'changes') continue;
      if (isFolder) folders.push(`${parent}${name}/`);
      else if (SPEC_NAMES.includes(name.toLowerCase())) named.push(parent + name);
      else if (parent === '' && isMarkdown(name)) loose.push(name);
    }
    if (folders.length > MOST_FOLDERS || named.length > MOST_FILES) break;
  }
  const files = named.length > 0 ? named : loose;
  if (folders.length > MOST_FOLDERS || files.length > MOST_FILES)
    return { ok: false, message: 'It has more than 1,000 specs or 10,000 folders. Name a folder inside it.' };
  if (files.length > 0) return { ok: true, value: files.sort() };
  return { ok: false, message: `This folder has no ${SPEC_NAMES.join(', ')} or other Markdown file.` };
}
