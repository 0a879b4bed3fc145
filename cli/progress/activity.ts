import type { CriterionSummary, StageSummary } from '../../runtime/summary';
import { bold, dim, indent, type Line, type Span } from '../terminal/line';
import { LineSplitter } from '../terminal/splitter';
import { mark, word } from '../views/marks';
import {
  attemptOf,
  criterionLine,
  criterionLines,
  durationOf,
  outputLines,
  reasonLines,
} from '../views/stage';
import { elapsed } from '../views/time';
import { retryText } from './progress';

const LIVE_TAIL = 6;
const KEPT_TAIL = 12;

function heading(symbol: Span, stage: StageSummary, ...facts: string[]): Line {
  const known = [stage.name ?? '', ...facts].filter((fact) => fact !== '');
  return [symbol, ' ', bold(stage.id), dim(known.map((fact) => `  ${fact}`).join(''))];
}

/** One attempt as the live display knows it. */
export class Activity {
  private readonly started = new Date().toISOString();
  private readonly criteria: Map<string, CriterionSummary>;
  private checking: string | null = null;
  private splitter = new LineSplitter();
  private tail: string[] = [];

  constructor(private readonly stage: StageSummary) {
    this.criteria = new Map(stage.criteria.map((criterion) => [criterion.id, criterion]));
  }

  addOutput(text: string): void {
    this.tail = [...this.tail, ...this.splitter.push(text).slice(-KEPT_TAIL)].slice(-KEPT_TAIL);
  }

  startCheck(criterion: CriterionSummary): void {
    this.criteria.set(criterion.id, criterion);
    this.checking = criterion.id;
    this.splitter = new LineSplitter();
    this.tail = [];
  }

  endCheck(criterion: CriterionSummary): void {
    this.startCheck(criterion);
    this.checking = null;
  }

  /** At most `height` rows. The heading comes first, and then the criteria around the one being checked. */
  frame(spinner: Span, height: number): Line[] {
    const all = [...this.criteria.values()];
    const tail = this.lastOutput(Math.min(LIVE_TAIL, Math.max(height - 1 - all.length, (height - 1) >> 1)));
    const room = height - 1 - tail.length;
    const current = all.findIndex(({ id }) => id === this.checking);
    const first = Math.max(0, current + 1 - room);
    const rows = all
      .slice(first, first + room)
      .map((criterion) => criterionLine(criterion, criterion.id === this.checking ? spinner : undefined));
    rows.splice(current < 0 ? 0 : current - first + 1, 0, ...(current < 0 ? tail : indent(tail)));
    return [heading(spinner, this.stage, attemptOf(this.stage), elapsed(this.started)), ...indent(rows)];
  }

  /** What stays on the screen of an attempt that another will follow. */
  retried(stage: StageSummary, retryInMs: number): Line[] {
    const title = heading(mark('failed'), stage, `${attemptOf(stage)} failed, ${retryText(retryInMs)}`);
    return [title, ...this.details(stage, true)];
  }

  /** What stays on the screen of a stage's last attempt. */
  finished(stage: StageSummary): Line[] {
    const { status } = stage;
    const facts = status === 'skipped' ? [] : [stage.attempts > 1 ? attemptOf(stage) : '', durationOf(stage)];
    const title = heading(mark(status), stage, ...facts);
    const ordinary = status === 'passed' || status === 'failed';
    return [ordinary ? title : [...title, '  ', word(status)], ...this.details(stage, status === 'failed')];
  }

  private details(stage: StageSummary, failed: boolean): Line[] {
    const judged = stage.criteria.filter(({ verdict }) => verdict !== 'pending');
    const work = failed ? [...this.lastOutput(KEPT_TAIL), ...reasonLines(stage)] : [];
    return indent([...work, ...judged.flatMap(criterionLines)]);
  }

  private lastOutput(rows: number): Line[] {
    return rows > 0 ? outputLines([...this.tail, ...this.splitter.peek()].slice(-rows)) : [];
  }
}
