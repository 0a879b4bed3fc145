import type { RunEvent } from '../../runtime/progress';
import type { StageSummary } from '../../runtime/summary';
import { bold, dim, indent, type Line, toned } from '../terminal/line';
import type { Output } from '../terminal/output';
import { Region } from '../terminal/region';
import { count } from '../terminal/text';
import type { WayBack } from '../views/next';
import { isDone } from '../views/stage';
import { elapsed } from '../views/time';
import { usageText } from '../views/usage';
import { Activity } from './activity';
import { noticeLine, type Progress, restoreLines, startLine } from './progress';
import { LIVE_TAIL, Tail } from './tail';

const FRAME_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const TALLEST = 20;

/** Progress for a terminal: what has finished scrolls by, and what is going on is redrawn under it. */
export class LiveProgress implements Progress {
  private readonly region: Region;
  private readonly active = new Map<string, Activity>();
  private readonly done = new Set<string>();
  /** The latest hook's output, until a stage starts. */
  private hook = new Tail();
  private spent = '';
  private total = 0;
  private started = '';
  private announced = false;
  /** Lines that wait for the next frame, so that a burst of events costs one redraw. */
  private finished: Line[] = [];
  private timer: NodeJS.Timeout | null = null;

  constructor(
    private readonly output: Output,
    private readonly wayBack: WayBack,
  ) {
    this.region = new Region(output);
    // After Ctrl-Z and `fg`, the shell has written under the last frame.
    process.on('SIGCONT', () => this.region.abandon());
  }

  show(event: RunEvent): void {
    this.finished.push(...this.apply(event));
    this.timer ??= setInterval(
      () => this.region.draw(this.finished.splice(0), this.frame()),
      FRAME_MS,
    ).unref();
  }

  rest(): void {
    if (this.timer === null) return;
    clearInterval(this.timer);
    this.timer = null;
    this.active.clear();
    this.hook = new Tail();
    const lines = this.finished.splice(0);
    this.region.draw(lines.at(-1)?.length === 0 ? lines : [...lines, []], []);
  }

  /** Takes the event in, and returns the lines that it leaves on the screen for good. */
  private apply(event: RunEvent): Line[] {
    switch (event.type) {
      case 'run-started':
        this.spent = usageText(event.run.usage);
        this.total = event.run.stages.length;
        this.started = new Date().toISOString();
        for (const stage of event.run.stages.filter(isDone)) this.done.add(stage.id);
        if (this.announced) return [];
        this.announced = true;
        return [startLine(event), []];
      case 'notice':
        return [noticeLine(event)];
      case 'restored':
        return restoreLines(event, this.wayBack, event.stage === null ? [] : [bold(event.stage), ': ']);
      case 'hook-started':
        this.hook = new Tail();
        return [[dim(`Running the ${event.hook} hook`)]];
      case 'hook-output':
        this.hook.add(event.text);
        return [];
      case 'checkpoint':
        this.active.get(event.stage)?.checkpoint(event.id, event.name);
        return [];
      case 'usage':
        this.spent = usageText(event.total);
        return [];
      case 'request-opened':
        return [];
      case 'attempt-started':
        this.hook = new Tail();
        this.active.set(event.stage.id, new Activity(event.stage));
        return [];
      case 'output':
        this.active.get(event.stage)?.addOutput(event.text);
        return [];
      case 'check-started':
        this.active.get(event.stage)?.startCheck(event.criterion);
        return [];
      case 'verdict':
        this.active.get(event.stage)?.endCheck(event.criterion);
        return [];
      case 'attempt-failed':
        return event.retryInMs === null ? [] : this.take(event.stage).retried(event.stage, event.retryInMs);
      case 'stage-finished':
        if (isDone(event.stage)) this.done.add(event.stage.id);
        return this.take(event.stage).finished(event.stage);
    }
  }

  private take(stage: StageSummary): Activity {
    const activity = this.active.get(stage.id) ?? new Activity(stage);
    this.active.delete(stage.id);
    return activity;
  }

  /** The active stages share the height, which is less than the screen's: rows above it cannot be erased. */
  private frame(): Line[] {
    if (this.started === '') return [];
    const room = Math.max(1, Math.min(TALLEST, this.output.rows - 5));
    const hook = this.hook.last(Math.min(LIVE_TAIL, room >> 1));
    const height = room - hook.length;
    const shown = [...this.active.values()].slice(0, height);
    const hidden = this.active.size - shown.length;
    const spinner = toned('cyan', SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length));
    const facts = [
      `${this.done.size} of ${count(this.total, 'stage')} done`,
      ...(hidden > 0 ? [`${hidden} more running`] : []),
      elapsed(this.started),
      ...(this.spent ? [this.spent] : []),
      'Ctrl-C cancels',
    ];
    // A stray Enter strands the first row, so that one is blank.
    return [
      [],
      ...indent(hook),
      ...shown.flatMap((activity) => activity.frame(spinner, Math.floor(height / shown.length))),
      [],
      [dim(facts.join(' · '))],
    ];
  }
}
