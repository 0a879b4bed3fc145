import { setTimeout as sleep } from 'node:timers/promises';
import { didYouMean } from '../../compiler/reporting/suggest';
import { type Log, listLogs } from '../../runtime/reading/logs';
import type { RunSummary } from '../../runtime/summary';
import { followNamedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal } from '../failure';
import { dim } from '../terminal/line';
import { LogPrinter } from '../views/log-printer';
import { outcomeLines } from '../views/run';

const POLL_MS = 150;

/** Whether a path is the stage's, or that of a stage or instance inside it. */
function isWithin(path: string, stage: string): boolean {
  return path === stage || path.startsWith(`${stage}/`) || path.startsWith(`${stage}[`);
}

function requireStage(run: RunSummary, stage: string): void {
  const ids = run.stages.map(({ id }) => id);
  if (ids.includes(stage)) return;
  const near = didYouMean(stage, ids);
  throw refusal('unknown-stage', `Run ${run.id} has no stage "${stage}".${near ? ` ${near}` : ''}`, [
    { args: ['status', run.id], purpose: 'see its stages' },
  ]);
}

export async function logs(
  context: Context,
  [id]: string[],
  { stage, follow }: { stage?: string; follow?: boolean },
): Promise<number> {
  if (follow && context.json) throw refusal('usage', 'Give either --follow or --json, not both.');
  let { follower, run } = await followNamedRun(context, id);
  if (stage !== undefined) requireStage(run, stage);
  const chosen = (): Log[] =>
    listLogs(run.dir).filter((log) => stage === undefined || isWithin(log.stage ?? '', stage));
  if (context.json) {
    context.out.json({ id: run.id, logs: chosen() });
    return EXIT.ok;
  }

  if (id === undefined) context.err.print([[dim(`Run ${run.id} of ${run.name}`)]]);
  const printer = new LogPrinter(context.out);
  // The status is read before the logs, so the last pass sees all that was written.
  await printer.printNew(chosen());
  while (follow && run.status === 'running' && !context.out.closed) {
    await sleep(POLL_MS);
    run = follower.read();
    await printer.printNew(chosen());
  }
  if (!printer.finish())
    context.err.print([[`${stage === undefined ? 'The run' : `Stage ${stage}`} has no output.`]]);
  if (follow && !context.out.closed) context.err.print([[], ...outcomeLines(context, run)]);
  return EXIT.ok;
}
