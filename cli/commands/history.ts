import { type CheckpointSummary, readHistory } from '../../runtime/reading/history';
import type { Change, CheckpointKind } from '../../runtime/summary';
import { namedRunAfterRewind } from '../arguments/find-run';
import type { Context } from '../context';
import { table } from '../terminal/layout';
import { bold, dim, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { CHANGE_TONES } from '../views/changes';
import { nextLines } from '../views/next-commands';
import { oneLine } from '../views/text';
import { ago } from '../views/units';

const NAMED_CHANGES = 3;
const SIGNS: Record<Change['kind'], string> = { added: '+', modified: '~', deleted: '-' };

const TITLES: Record<CheckpointKind, (stage: string | null, name: string | null) => string> = {
  start: () => 'the run started',
  attempt: (stage, name) => `${stage} began attempt ${name}`,
  step: (stage, name) => `${stage} saved ${name === null ? 'its state' : oneLine(name)}`,
  stage: (stage) => `${stage} passed`,
  rescue: rescueTitle,
};

function rescueTitle(stage: string | null, cause: string | null): string {
  if (cause === 'rewind') return 'before a rewind';
  if (cause === 'guard') return `before the accepted checks were put back in ${stage}`;
  if (cause === 'swap') return `the files of the guard's check in ${stage ?? 'the last recheck'}`;
  return `before a restore${stage ? ` in ${stage}` : ''} (${cause})`;
}

function changesCell({ tree, changes }: CheckpointSummary): Line {
  if (changes === null) return tree ? [dim('files not kept')] : [];
  const named = changes
    .slice(0, NAMED_CHANGES)
    .flatMap(({ kind, path }): Line => [' ', toned(CHANGE_TONES[kind], SIGNS[kind]), path]);
  const more = changes.length - NAMED_CHANGES;
  return [WRAP, ...named.slice(1), ...(more > 0 ? [dim(` and ${more} more`)] : [])];
}

function row(checkpoint: CheckpointSummary): Line[] {
  const { id, kind, stage, name, time, undone } = checkpoint;
  const title = TITLES[kind](stage, name);
  // A rewind's rescue always counts as undone, but labelling it so would suggest that it cannot be restored.
  const faded = undone && !(kind === 'rescue' && name === 'rewind');
  return [[bold(id)], [dim(ago(time))], [faded ? dim(`${title} (undone)`) : title], changesCell(checkpoint)];
}

export async function history(context: Context, [id]: string[]): Promise<void> {
  const found = await readHistory(await namedRunAfterRewind(context, id));
  if (context.json) return context.out.json(found);
  const hasFiles = found.checkpoints.some(({ tree }) => tree !== null);
  context.out.print(
    paragraphs(
      [['Checkpoints of run ', bold(found.id)]],
      table(found.checkpoints.map(row)),
      nextLines(context, [
        ...(hasFiles
          ? [{ args: ['diff', found.id, '--checkpoint', 'ID'], purpose: 'see what one changed' }]
          : []),
        {
          args: ['rewind', found.id, '--to', 'ID'],
          purpose: hasFiles ? 'go back to one' : 'take only the stages back to one',
        },
      ]),
    ),
  );
}
