import type { Readable } from 'node:stream';
import { type DiffScope, readPatch, readRunDiff } from '../../runtime/reading/diff';
import { namedRunAfterRewind } from '../arguments/find-run';
import type { Context } from '../context';
import { refusal } from '../failure';
import { dim, WRAP } from '../terminal/line';
import type { Output } from '../terminal/output';
import { patchLine } from '../views/changes';
import { ignoredText } from '../views/review';

async function copy(patch: Readable, out: Output): Promise<void> {
  for await (const chunk of patch) {
    if (!out.closed && !out.stream.write(chunk)) await out.flushed();
  }
}

async function show(patch: Readable, out: Output): Promise<void> {
  let unfinished = '';
  for await (const text of patch.setEncoding('utf8')) {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    out.print(lines.map((line: string) => patchLine(line.replace(/\r$/, '␍'))));
  }
}

export async function diff(context: Context, [id]: string[], scope: DiffScope): Promise<void> {
  if (scope.stage !== undefined && scope.checkpoint !== undefined)
    throw refusal('usage', 'Give either --stage or --checkpoint, not both.');
  const dir = await namedRunAfterRewind(context, id);
  const found = await readRunDiff(dir, scope);
  const { out, err } = context;
  const { ignored, ...listed } = found;
  if (context.json) return out.json(listed);
  if (id === undefined) err.print([[dim(`Run ${found.id}`)]]);
  if (ignored.length > 0) err.print([[WRAP, ignoredText(ignored)]]);
  // Only a pipe gets raw bytes: even with TERM=dumb, a file's escape codes could control the screen.
  const piped = !out.stream.isTTY;
  if (found.changes.length === 0) err.print([['No file was changed.']]);
  else await readPatch(dir, found, piped, (patch) => (piped ? copy : show)(patch, out));
}
