import { listWithRemote } from '../../runtime/operations/sharing/find';
import { cautionCount, passedWith } from '../../runtime/reading/cautions';
import type { DamagedRun } from '../../runtime/reading/runs';
import { locateStore } from '../../runtime/store/find-store';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { table } from '../terminal/layout';
import { dim, type Line, toned, WRAP } from '../terminal/line';
import { word } from '../views/marks';
import { nextLines } from '../views/next-commands';
import { isDone } from '../views/stage';
import { oneLine } from '../views/text';
import { ago } from '../views/units';

const HEADINGS = ['RUN', 'STATUS', 'PIPELINE', 'STARTED', 'STAGES'];

function statusCell(run: RunSummary): Line {
  const { status, cautions } = run;
  const qualifier = passedWith(run);
  if (qualifier) return [toned('yellow', status + qualifier)];
  return [word(status), toned('yellow', cautions.length > 0 ? `, ${cautionCount(cautions)}` : '')];
}

function row(run: RunSummary | DamagedRun): Line[] {
  if (run.status === 'damaged')
    return [[run.id], [run.newer ? 'newer' : word(run.status)], [], [], [WRAP, oneLine(run.reason)]];
  const current = run.stages.findLast(({ status }) => status === run.status && status !== 'passed');
  const stages = [
    `${run.stages.filter(isDone).length}/${run.stages.length}`,
    dim(current ? ` at ${current.id}` : ''),
  ];
  return [[run.id], statusCell(run), [run.name], [ago(run.started)], stages];
}

export async function list(context: Context): Promise<void> {
  const folder = process.cwd();
  const runs = await listWithRemote(locateStore(folder), { remote: context.remote, folder });
  if (context.json) context.out.json({ runs });
  else if (runs.length > 0) context.out.print(table([HEADINGS.map((text) => [dim(text)]), ...runs.map(row)]));
  else
    context.err.print([
      ['There are no runs yet.'],
      ...nextLines(context, [{ args: ['run'], purpose: 'start one' }]),
    ]);
}
