// Sets and compares the checkboxes of stored files. Nothing here touches the workspace.

import type { Stage } from '../../../compiler/plan';
import { readBoxes, setBoxes, withoutTicks } from '../../../compiler/specs/boxes';
import type { Span } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';

/** `missing` has a sentence for each file or box that the tree lacks. */
export async function withBoxesSet(
  files: Checkpoints,
  base: string,
  boxes: Stage['ticks'],
  ticked: boolean,
): Promise<{ tree: string; missing: string[] }> {
  const missing: string[] = [];
  let tree = base;
  for (const [path, names] of Object.entries(boxes)) {
    const [stored] = await files.readTexts([`${tree}:${path}`]);
    if (stored === undefined) {
      missing.push(`No checkpoint has the file ${path}.`);
      continue;
    }
    const { text, encode } = decode(stored);
    const set = setBoxes(path, text, names, ticked);
    missing.push(...set.missing.map((name) => `${path} has no box "${name}".`));
    if (set.text !== text)
      tree = await withObject(files, tree, path, await files.storeText(encode(set.text)));
  }
  return { tree, missing };
}

/** Whether each box of the file is ticked, by its name. */
export async function tickedBoxes(
  files: Checkpoints,
  tree: string,
  path: string,
): Promise<Map<string, boolean>> {
  const [stored] = await files.readTexts([`${tree}:${path}`]);
  const boxes = stored === undefined ? [] : readBoxes(path, decode(stored).text);
  return new Map(boxes.map(({ name, ticked }) => [name, ticked]));
}

/** The tree, less the ticks that the stage's attempt has made. Any other change to such a file is left to `protect`. */
export async function withoutOwnTicks(
  files: Checkpoints,
  { stage, attempt }: StageState,
  tree: string,
): Promise<string> {
  const [base, paths] = [attempt?.base, Object.keys(stage.ticks)];
  if (!base || base === tree || paths.length === 0) return tree;
  const whole = await changedOnlyInTicks(files, { from: base, to: tree }, paths);
  const open: Stage['ticks'] = {};
  for (const path of paths.filter((each) => !whole.includes(each)))
    open[path] = [...(await tickedBoxes(files, base, path))].flatMap(([name, ticked]) =>
      ticked ? [] : name,
    );
  const { tree: cleared } = await withBoxesSet(files, tree, open, false);
  return whole.length > 0 ? files.withPathsFrom(cleared, base, (path) => whole.includes(path)) : cleared;
}

/** Those of the paths that differ in their ticks, or in their layout, and in nothing else. */
export async function changedOnlyInTicks(
  files: Checkpoints,
  { from, to }: Span,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0 || from === to) return [];
  const texts = await files.readTexts(paths.flatMap((path) => [`${from}:${path}`, `${to}:${path}`]));
  return paths.filter((path, at) => {
    const [before, after] = [texts[2 * at], texts[2 * at + 1]];
    if (before === undefined || after === undefined || before === after) return false;
    return withoutTicks(path, decode(before).text) === withoutTicks(path, decode(after).text);
  });
}

/** The file keeps its mode, which only a comparison gives. */
async function withObject(files: Checkpoints, tree: string, path: string, object: string): Promise<string> {
  const withMode = (mode: string): Promise<string> =>
    files.withVersions(tree, new Map([[path, { mode, object }]]));
  const plain = await withMode('100644');
  const [[difference] = []] = await files.differences([{ from: tree, to: plain }]);
  const mode = difference?.before?.mode ?? '100644';
  return mode === '100644' ? plain : withMode(mode);
}

/** `readTexts` gives a file with a zero byte, as UTF-16 has, as Latin-1. `encode` gives what `storeText` takes. */
function decode(stored: string): { text: string; encode: (text: string) => string } {
  const bytes = stored.includes('\0') ? Buffer.from(stored, 'latin1') : unescapeBytes(stored);
  const order = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (order !== 'fffe' && order !== 'feff') return { text: escapeBytes(bytes), encode: (text) => text };
  const swap = (each: Buffer): Buffer => (order === 'feff' ? each.swap16() : each);
  return {
    text: swap(bytes).toString('utf16le'),
    encode: (text) => escapeBytes(swap(Buffer.from(text, 'utf16le'))),
  };
}
