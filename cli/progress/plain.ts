import type { RunEvent } from '../../runtime/progress';
import { workerText } from '../../runtime/summary';
import { dim, indent, type Line } from '../terminal/line';
import type { Output } from '../terminal/output';
import { LineSplitter } from '../terminal/safe-text';
import { word } from '../views/marks';
import type { UndoCommand } from '../views/next-commands';
import { attemptOf, durationOf, limitLines, outputLines, reasonLines } from '../views/stage';
import { oneLine } from '../views/text';
import { noticeLine, type Progress, recheckText, restoreLines, retryText, startLine } from './progress';

/** Output is dropped when the reader is this many bytes behind, so it cannot stall a run or fill the memory. */
const LONGEST_BACKLOG = 8 * 1024 * 1024;

/** Progress for a pipe or a log: whole lines, each of which names its stage. */
export class PlainProgress implements Progress {
  private readonly splitters = new Map<string, LineSplitter>();
  /** The stages whose latest output was left out. */
  private readonly overrun = new Set<string>();
  private printed = false;

  constructor(
    private readonly output: Output,
    private readonly undoCommand: UndoCommand,
  ) {}

  show(event: RunEvent): void {
    const lines = this.linesFor(event);
    this.output.print(lines);
    this.printed ||= lines.length > 0;
  }

  suspend(): void {
    this.stop();
  }

  stop(): void {
    const unfinished = [...this.splitters.keys()].flatMap((stage) => this.about(stage, []));
    this.output.print(this.printed ? [...unfinished, []] : unfinished);
    this.printed = false;
  }

  private linesFor(event: RunEvent): Line[] {
    switch (event.type) {
      case 'run-started':
        return [startLine(event)];
      case 'notice':
        return [noticeLine(event)];
      case 'restored': {
        const lines = restoreLines(event, this.undoCommand);
        return event.stage === null ? lines : this.about(event.stage, lines);
      }
      case 'output':
        return this.outputOf(event.stage, event.text);
      case 'hook-started':
        return this.about(`${event.hook} hook`, [['started']]);
      case 'hook-output':
        return this.outputOf(`${event.hook} hook`, event.text);
      case 'checkpoint':
        return this.about(event.stage, [
          [`checkpoint ${event.id}${event.name ? `: ${oneLine(event.name)}` : ''}`],
        ]);
      case 'usage':
      case 'instances-listed':
        return [];
      case 'limit-awaited':
        return this.about(event.stage.id, limitLines(event.stage));
      case 'worker-changed':
        return this.about(event.stage.id, [[workerText(event.stage)]]);
      case 'request-opened':
        return this.about(event.request.stage, [[word('waiting'), `: ${oneLine(event.request.message)}`]]);
      case 'attempt-started':
        return this.about(event.stage.id, [[`started ${attemptOf(event.stage)}`.trim()]]);
      case 'requirements-read':
        return this.about(event.stage.id, [[`read the requirements in ${oneLine(event.file)}`]]);
      case 'check-started':
        return this.about(event.stage, [[`checking: ${oneLine(event.criterion.text)}`]]);
      case 'recheck-started':
        return this.about(event.stage, [[`${recheckText(event)}: ${oneLine(event.criterion.text)}`]]);
      case 'rechecked':
      case 'verdict': {
        const { verdict, text, message, advisory, ref } = event.criterion;
        if (verdict === 'pending')
          return this.about(event.stage, [[`fails before the work, as it must: ${oneLine(text)}`]]);
        const subject = `${advisory ? 'advisory ' : ''}criterion ${ref ? `${ref.id} ` : ''}`;
        const why = message ? [[`  ${oneLine(message)}`]] : [];
        return this.about(event.stage, [[subject, word(verdict), `: ${oneLine(text)}`], ...why]);
      }
      case 'attempt-failed': {
        const { stage, retryInMs } = event;
        if (retryInMs === null) return [];
        const failed = [`attempt ${stage.attempts} `, word('failed'), `, ${retryText(retryInMs)}`];
        return this.about(stage.id, [failed, ...indent(reasonLines(stage))]);
      }
      case 'stage-finished': {
        const { stage } = event;
        const duration = stage.status === 'skipped' ? '' : durationOf(stage);
        const why = stage.status === 'failed' ? indent(reasonLines(stage)) : [];
        return this.about(stage.id, [[word(stage.status), duration && ` in ${duration}`], ...why]);
      }
    }
  }

  private outputOf(stage: string, text: string): Line[] {
    // Dropping goes on until the reader has caught up, or the note about it would be printed again and again.
    if (this.output.behind > (this.overrun.has(stage) ? 0 : LONGEST_BACKLOG)) {
      if (this.overrun.has(stage)) return [];
      this.overrun.add(stage);
      return this.about(stage, [
        ['Output is left out here, as it came faster than it was read. The log has all of it.'],
      ]);
    }
    this.overrun.delete(stage);
    const splitter = this.splitters.get(stage) ?? new LineSplitter();
    this.splitters.set(stage, splitter);
    return labelled(stage, outputLines(splitter.push(text)));
  }

  /** Lines about a stage, after any line of its output that was left unfinished. */
  private about(stage: string, lines: Line[]): Line[] {
    const unfinished = this.splitters.get(stage)?.flush() ?? [];
    this.splitters.delete(stage);
    return labelled(stage, [...outputLines(unfinished), ...lines]);
  }
}

function labelled(stage: string, lines: Line[]): Line[] {
  return lines.map((line) => [dim(`[${stage}] `), ...line]);
}
