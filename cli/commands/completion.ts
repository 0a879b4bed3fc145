import type { CommandSpec } from '../command-table/shared-options';
import { type Candidate, type Position, positionOf } from '../completion/position';
import { readWords, SHELLS } from '../completion/shells';
import type { Context } from '../context';
import { refusal } from '../failure';
import { escapeControls } from '../terminal/safe-text';

async function candidatesAt(position: Position): Promise<Candidate[]> {
  const { offer } = position;
  if (Array.isArray(offer)) return offer;
  if (offer === 'files' || offer === 'folders') return [];
  const { lookUp } = await import('../completion/lookup');
  // Names with control characters are dropped, since the shell would print them raw.
  return lookUp(offer, position).filter(({ word }) => !/[\t\n]/.test(word) && escapeControls(word) === word);
}

export async function completion(
  context: Context,
  [name = '', ...typed]: string[],
  _options: object,
  table: CommandSpec[],
): Promise<void> {
  const shell = SHELLS.get(name);
  if (!shell) throw refusal('usage', `There is no completion for "${name}". Name bash or zsh.`);
  const [line] = typed;
  if (line === undefined) return context.out.write(`${shell.script}\n`);
  const { words, current } = readWords(line);
  const position = positionOf(table, words.slice(1), current);
  // The shell completes paths from its own folder, which is the wrong one after -C.
  const paths = (position.offer === 'files' || position.offer === 'folders') && position.folders.length === 0;
  const answer = shell.answer(await candidatesAt(position), position.prefix, typed);
  context.out.write(`${[paths ? position.offer : 'words', ...answer].join('\n')}\n`);
}
