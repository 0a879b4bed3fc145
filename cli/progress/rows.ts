// The rows of the live display: for an attempt, and for a group that is running.
import { hasInstances } from '../../compiler/kinds';
import { type CriterionSummary, type StageSummary, workerText } from '../../runtime/summary';
import { bold, dim, indent, type Line, type Span, toned } from '../terminal/line';
import { LineSplitter } from '../terminal/safe-text';
import { mark, word } from '../views/marks';
import {
  attemptOf,
  criterionLine,
  criterionLines,
  durationOf,
  limitText,
  outputLines,
  reasonLines,
} from '../views/stage';
import { FEW_INSTANCES } from '../views/stage-table';
import { oneLine } from '../views/text';
import { since } from '../views/units';
import { retryText } from './progress';

function heading(symbol: Span, stage: StageSummary, ...facts: string[]): Line {
  const known = [stage.name ?? '', ...facts].filter((fact) => fact !== '');
  return [symbol, ' ', bold(stage.id), dim(known.map((fact) => `  ${fact}`).join(''))];
}

/** The rows of the live display for one attempt. */
export class AttemptView {
  private readonly started = new Date().toISOString();
  private criteria = new Map<string, CriterionSummary>();
  private checking: string | null = null;
  private tail = new OutputTail();
  private saved = '';
  private limit = '';
  private worker = '';

  constructor(private readonly stage: StageSummary) {
    this.setGate(stage);
    this.setWorker(stage);
  }

  setWorker(stage: StageSummary): void {
    this.worker = workerText(stage);
  }

  setGate({ criteria }: StageSummary): void {
    this.criteria = new Map(criteria.map((criterion) => [criterion.id, criterion]));
  }

  addOutput(text: string): void {
    this.tail.add(text);
    this.limit = '';
  }

  awaitLimit(stage: StageSummary): void {
    this.limit = limitText(stage);
  }

  checkpoint(id: string, name: string | null): void {
    this.saved = `checkpoint ${id}${name ? `: ${oneLine(name)}` : ''}`;
  }

  startCheck(criterion: CriterionSummary): void {
    this.criteria.set(criterion.id, criterion);
    this.checking = criterion.id;
    this.tail = new OutputTail();
    this.saved = '';
    this.limit = '';
  }

  endCheck(criterion: CriterionSummary): void {
    this.startCheck(criterion);
    this.checking = null;
  }

  /** At most `height` rows. The heading comes first, and then the criteria around the one being checked. */
  frame(spinner: Span, height: number): Line[] {
    const all = [...this.criteria.values()];
    const tail = this.tail.last(Math.min(LIVE_TAIL, Math.max(height - 1 - all.length, (height - 1) >> 1)));
    const room = height - 1 - tail.length;
    const current = all.findIndex(({ id }) => id === this.checking);
    const first = Math.max(0, current + 1 - room);
    const rows = all
      .slice(first, first + room)
      .map((criterion) => criterionLine(criterion, criterion.id === this.checking ? spinner : undefined));
    rows.splice(current < 0 ? 0 : current - first + 1, 0, ...(current < 0 ? tail : indent(tail)));
    return [
      heading(
        spinner,
        this.stage,
        attemptOf(this.stage),
        since(this.started),
        this.worker,
        this.limit || this.saved,
      ),
      ...indent(rows),
    ];
  }

  /** The permanent lines for a failed attempt that will be retried. */
  retried(stage: StageSummary, retryInMs: number): Line[] {
    const title = heading(mark('failed'), stage, `${attemptOf(stage)} failed, ${retryText(retryInMs)}`);
    return [title, ...this.details(stage, true)];
  }

  /** The permanent lines for a stage's last attempt. */
  finished(stage: StageSummary): Line[] {
    const { status } = stage;
    const facts =
      status === 'skipped'
        ? []
        : [stage.attempts > 1 ? attemptOf(stage) : '', durationOf(stage), workerText(stage)];
    const title = heading(mark(status), stage, ...facts);
    const ordinary = status === 'passed' || status === 'failed';
    return [ordinary ? title : [...title, '  ', word(status)], ...this.details(stage, status === 'failed')];
  }

  private details(stage: StageSummary, failed: boolean): Line[] {
    const judged = stage.criteria.filter(({ verdict }) => verdict !== 'pending');
    const work = failed ? [...this.tail.last(KEPT_TAIL), ...reasonLines(stage)] : [];
    return indent([...work, ...judged.flatMap(criterionLines)]);
  }
}

export const LIVE_TAIL = 6;
const KEPT_TAIL = 12;
const LONGEST_LINE = 1000;

/** The end of a command's output. */
export class OutputTail {
  private readonly splitter = new LineSplitter();
  private lines: string[] = [];

  add(text: string): void {
    this.lines = [...this.lines, ...this.splitter.push(text).slice(-KEPT_TAIL).map(shorten)].slice(
      -KEPT_TAIL,
    );
  }

  last(rows: number): Line[] {
    return rows > 0 ? outputLines([...this.lines, ...this.splitter.peek().map(shorten)].slice(-rows)) : [];
  }
}

/** Cuts a very long line, which would otherwise be measured again on every frame. */
function shorten(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}

interface RunningGroup {
  stage: StageSummary;
  count: number;
  done: number;
  failed: number;
}

/** The live display's counts for each running group, `for-each` and `repeat`. */
export class RunningGroups {
  private readonly open = new Map<string, RunningGroup>();

  /** `children` are those that the stage had when the run was resumed, from which finished instances are counted. */
  enter(stage: StageSummary, children: StageSummary[] = []): void {
    const inside = hasInstances(stage.kind) ? children : [];
    this.open.set(stage.id, { stage, count: inside.length, done: 0, failed: 0 });
    for (const each of inside.filter(({ finished, status }) => finished !== null && status !== 'pending'))
      this.finish(each);
  }

  stage(id: string): StageSummary | undefined {
    return this.open.get(id)?.stage;
  }

  list(id: string, count: number): void {
    const open = this.open.get(id);
    if (open) open.count = count;
  }

  finish({ id, parent, status }: StageSummary): void {
    this.open.delete(id);
    const open = this.open.get(parent ?? '');
    if (!open) return;
    open.done++;
    if (status === 'failed') open.failed++;
  }

  /** Whether the stage is inside a `for-each` so large that passes are not printed. */
  isAmongMany({ parent }: StageSummary): boolean {
    for (let open = this.open.get(parent ?? ''); open; open = this.open.get(open.stage.parent ?? '')) {
      if (open.stage.kind === 'for-each' && open.count > FEW_INSTANCES) return true;
    }
    return false;
  }

  /** A row for each group that has a count or an attempt number to show. */
  rows(): Line[] {
    return [...this.open.values()].flatMap((open) => {
      const facts = factsOf(open);
      const failed = open.failed > 0 ? [toned('red', `  ${open.failed} failed`)] : [];
      return facts ? [[dim('▸ '), bold(open.stage.id), dim(`  ${facts}`), ...failed]] : [];
    });
  }

  clear(): void {
    this.open.clear();
  }
}

function factsOf({ stage, count, done }: RunningGroup): string {
  if (stage.kind === 'for-each') return `${done} of ${count} done`;
  return stage.kind === 'repeat' ? `round ${count}` : attemptOf(stage);
}
