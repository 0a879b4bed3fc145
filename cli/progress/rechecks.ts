// The live display's rows for criteria that are being checked again, after their stages have left it.
import type { CriterionSummary } from '../../runtime/summary';
import { bold, dim, indent, type Line, type Span } from '../terminal/line';
import { criterionLine } from '../views/stage';
import { FEW_INSTANCES } from '../views/stage-table';
import { oneLine } from '../views/text';
import { type EventOf, recheckText } from './progress';
import { LIVE_TAIL, OutputTail } from './rows';

export class RecheckRows {
  /** By the stage that proved the criterion. */
  private readonly running = new Map<string, { event: EventOf<'recheck-started'>; tail: OutputTail }>();
  private passes = 0;

  start(event: EventOf<'recheck-started'>): void {
    this.running.set(event.stage, { event, tail: new OutputTail() });
  }

  addOutput(stage: string, text: string): void {
    this.running.get(stage)?.tail.add(text);
  }

  /** The permanent line for a verdict. As with instances, a long row of passes is not printed. */
  finish(stage: string, criterion: CriterionSummary): Line[] {
    this.running.delete(stage);
    if (criterion.verdict === 'passed' && ++this.passes > FEW_INSTANCES) return [];
    return [[bold(stage), ': ', ...criterionLine(criterion)]];
  }

  /** Another stage has started, so the next passes are news again. */
  restartCount(): void {
    this.passes = 0;
  }

  clear(): void {
    this.running.clear();
  }

  rows(spinner: Span, height: number): Line[] {
    const rows = [...this.running.values()].flatMap(({ event, tail }): Line[] => [
      [spinner, ' ', bold(event.stage), dim(`  ${recheckText(event)}: `), oneLine(event.criterion.text)],
      ...indent(tail.last(Math.min(LIVE_TAIL, height - 1))),
    ]);
    return rows.slice(0, height);
  }
}
