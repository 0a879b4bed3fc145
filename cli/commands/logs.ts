import { createReadStream, statSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import { didYouMean } from '../../compiler/reporting/suggest';
import { type Log, listLogs } from '../../runtime/reading/logs';
import { RunFollower } from '../../runtime/reading/runs';
import { isView } from '../../runtime/store/layout';
import type { RunSummary } from '../../runtime/summary';
import { followNamedRun, namedSharedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { refusal } from '../failure';
import { bold, dim } from '../terminal/line';
import type { Output } from '../terminal/output';
import { LineSplitter } from '../terminal/safe-text';
import { outcomeLines } from '../views/run';

const POLL_MS = 150;
/** The logs of a run that is elsewhere grow only with its pushes. */
const FETCH_MS = 3000;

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
): Promise<void> {
  if (follow && context.json) throw refusal('usage', 'Give either --follow or --json, not both.');
  let { follower, run } = await followNamedRun(context, id);
  if (stage !== undefined) requireStage(run, stage);
  const chosen = (): Log[] =>
    listLogs(run.dir).filter((log) => stage === undefined || isWithin(log.stage ?? '', stage));
  if (context.json) return context.out.json({ id: run.id, logs: chosen() });

  if (id === undefined) context.err.print([[dim(`Run ${run.id} of ${run.name}`)]]);
  const printer = new LogPrinter(context.out);
  // The status is read before the logs, so the last pass sees all that was written.
  await printer.printNew(chosen());
  while (follow && run.status === 'running' && !context.out.closed) {
    await sleep(isView(follower.dir) ? FETCH_MS : POLL_MS);
    if (isView(follower.dir)) follower = new RunFollower(await namedSharedRun(context, run.id));
    run = follower.read();
    await printer.printNew(chosen());
  }
  if (!printer.finish())
    context.err.print([[`${stage === undefined ? 'The run' : `Stage ${stage}`} has no output.`]]);
  if (follow && !context.out.closed) context.err.print([[], ...outcomeLines(context, run)]);
}

interface LogCursor {
  log: Log;
  offset: number;
  decoder: StringDecoder;
  splitter: LineSplitter;
}

/** Prints logs that may still be growing, each under a heading, without holding one in memory. */
class LogPrinter {
  private readonly positions = new Map<string, LogCursor>();
  private last: Log | null = null;

  constructor(private readonly output: Output) {}

  /** Prints what has been written to these logs since the last call. */
  async printNew(logs: Log[]): Promise<void> {
    for (const [i, log] of logs.entries()) {
      const position = this.positions.get(log.file) ?? {
        log,
        offset: 0,
        decoder: new StringDecoder(),
        splitter: new LineSplitter(),
      };
      this.positions.set(log.file, position);
      if (statSync(log.file).size > position.offset) await this.printFrom(position);
      if (i < logs.length - 1) this.print(position.log, position.splitter.flush());
    }
  }

  /** Prints the lines that never ended, and tells whether there was any output at all. */
  finish(): boolean {
    for (const { log, splitter } of this.positions.values()) this.print(log, splitter.flush());
    return this.last !== null;
  }

  private async printFrom(position: LogCursor): Promise<void> {
    for await (const bytes of createReadStream(position.log.file, { start: position.offset })) {
      if (this.output.closed) return;
      position.offset += bytes.length;
      this.print(position.log, position.splitter.push(position.decoder.write(bytes)));
      await this.output.flushed();
    }
  }

  private print(log: Log, lines: string[]): void {
    if (lines.length === 0) return;
    if (log !== this.last) {
      const part =
        log.criterion === null ? '' : `, criterion ${log.criterion}${log.recheck ? ', checked again' : ''}`;
      this.output.print([
        ...(this.last ? [[]] : []),
        [bold(log.hook ? `── ${log.hook} hook` : `── ${log.stage}, attempt ${log.attempt}${part}`)],
      ]);
      this.last = log;
    }
    this.output.print(lines.map((line) => [line]));
  }
}
