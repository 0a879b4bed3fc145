// Where a script plainly writes an output, so that a new name reaches it too.
import type { Span } from '../../compiler/files/source';

/** `echo "name=…`, `printf 'a=1\nname=…`, `echo "name<<END` and `{"name": …`. */
const WRITE =
  /(?:\b(?:echo|printf)(?: -\w{1,3})? {1,4}["']?|\\n)([A-Za-z_][\w-]*)(?==|<<)|[{,] {0,4}\\?"([A-Za-z_][\w-]*)(?=\\?" ?:)/g;

/** Looks only in lines, or `{ }` groups, that go to `$PAWL_OUTPUT`: others may write the name elsewhere. */
export function writtenOutputs(script: string): (Span & { name: string })[] {
  if (!script.includes('PAWL_OUTPUT')) return [];
  const found: (Span & { name: string })[] = [];
  let grouped = false;
  for (const { 0: line, index: from } of [...script.matchAll(/[^\n]+/g)].reverse()) {
    const sends = line.includes('PAWL_OUTPUT');
    if (sends) grouped = line.trimStart().startsWith('}');
    else if (line.trimEnd().endsWith('{')) grouped = false;
    if (!sends && !grouped) continue;
    for (const { 0: all, 1: bare, 2: quoted, index } of line.matchAll(WRITE)) {
      const [name, end] = [bare ?? quoted ?? '', from + index + all.length];
      found.push({ name, start: end - name.length, end });
    }
  }
  return found;
}
