import { groupBy } from '../../compiler/group-by';
import { holdsStages } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import type { RunEvent } from '../../runtime/progress';
import { usageText } from '../../runtime/reading/units';
import type { StageSummary } from '../../runtime/summary';
import { bold, dim, indent, type Line, toned } from '../terminal/line';
import { LiveRegion } from '../terminal/live-region';
import type { Output } from '../terminal/output';
import type { UndoCommand } from '../views/next-commands';
import { isDone, limitText } from '../views/stage';
import { since } from '../views/units';
import { noticeLine, type Progress, restoreLines, startLine } from './progress';
import { RecheckRows } from './rechecks';
import { AttemptView, LIVE_TAIL, OutputTail, RunningGroups } from './rows';

const FRAME_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const TALLEST = 20;

/** Progress for a terminal: what has finished scrolls by, and what is going on is redrawn under it. */
export class LiveProgress implements Progress {
  private readonly region: LiveRegion;
  private readonly active = new Map<string, AttemptView>();
  private readonly done = new Set<string>();
  /** The latest hook's output, until a stage starts. */
  private hook = new OutputTail();
  private spent = '';
  private readonly groups = new RunningGroups();
  private readonly rechecks = new RecheckRows();
  /** The stages as they were when the run was started or resumed, by their parents. */
  private children = new Map<string | null, StageSummary[]>();
  private waiting = new Set<string>();
  private readonly withoutWorker = new Set<string>();
  private total = 0;
  private started = '';
  private announced = false;
  /** Lines that wait for the next frame, so that a burst of events costs one redraw. */
  private finished: Line[] = [];
  private timer: NodeJS.Timeout | null = null;

  constructor(
    private readonly output: Output,
    private readonly undoCommand: UndoCommand,
  ) {
    this.region = new LiveRegion(output);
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

  stop(): void {
    this.active.clear();
    this.withoutWorker.clear();
    this.groups.clear();
    this.rechecks.clear();
    this.hook = new OutputTail();
    this.suspend();
  }

  suspend(): void {
    if (this.timer === null) return;
    clearInterval(this.timer);
    this.timer = null;
    const lines = this.finished.splice(0);
    this.region.draw(lines.at(-1)?.length === 0 ? lines : [...lines, []], []);
  }

  /** Updates the display's state, and returns the permanent lines that the event adds. */
  private apply(event: RunEvent): Line[] {
    switch (event.type) {
      case 'run-started':
        this.spent = usageText(event.run.usage);
        this.children = groupBy(event.run.stages, ({ parent }) => parent);
        this.total = this.children.get(null)?.length ?? 0;
        this.waiting = new Set(event.run.waiting.map(({ stage }) => stage));
        this.started = new Date().toISOString();
        for (const stage of event.run.stages) this.tick(stage);
        if (this.announced) return [];
        this.announced = true;
        return [startLine(event), []];
      case 'notice':
        return [noticeLine(event)];
      case 'restored':
        return restoreLines(event, this.undoCommand, event.stage === null ? [] : [bold(event.stage), ': ']);
      case 'hook-started':
        this.hook = new OutputTail();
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
      case 'instances-listed':
        this.groups.list(event.stage, event.count);
        return [];
      case 'limit-awaited':
        this.active.get(event.stage.id)?.awaitLimit(event.stage);
        // The judge of a recheck works for a stage that has passed, and so has no row.
        return event.stage.status === 'passed' ? [[`${event.stage.id} is ${limitText(event.stage)}`]] : [];
      case 'worker-changed':
        this.active.get(event.stage.id)?.setWorker(event.stage);
        if (event.stage.worker?.name) this.withoutWorker.delete(event.stage.id);
        else this.withoutWorker.add(event.stage.id);
        return [];
      case 'request-opened':
        this.waiting.add(event.request.stage);
        return [];
      case 'attempt-started':
        this.hook = new OutputTail();
        this.rechecks.restartCount();
        this.waiting.delete(event.stage.id);
        if (holdsStages(event.stage.kind)) this.groups.enter(event.stage, this.children.get(event.stage.id));
        else this.active.set(event.stage.id, new AttemptView(event.stage));
        return [];
      case 'output':
        this.waiting.delete(event.stage);
        this.active.get(event.stage)?.addOutput(event.text);
        this.rechecks.addOutput(event.stage, event.text);
        return [];
      case 'recheck-started':
        this.hook = new OutputTail();
        this.rechecks.start(event);
        return [];
      case 'rechecked':
        return this.rechecks.finish(event.stage, event.criterion);
      case 'requirements-read':
        this.active.get(event.stage.id)?.setGate(event.stage);
        return [];
      case 'check-started':
        this.waiting.delete(event.stage);
        this.viewOf(event.stage)?.startCheck(event.criterion);
        return [];
      case 'verdict':
        this.active.get(event.stage)?.endCheck(event.criterion);
        return [];
      case 'attempt-failed':
        return event.retryInMs === null ? [] : this.take(event.stage).retried(event.stage, event.retryInMs);
      case 'stage-finished':
        return this.finish(event.stage);
    }
  }

  private finish(stage: StageSummary): Line[] {
    const view = this.take(stage);
    const quiet = isDone(stage) && this.groups.isAmongMany(stage);
    this.groups.finish(stage);
    this.waiting.delete(stage.id);
    this.withoutWorker.delete(stage.id);
    this.tick(stage);
    return quiet ? [] : view.finished(stage);
  }

  private tick(stage: StageSummary): void {
    if (stage.parent === null && isDone(stage)) this.done.add(stage.id);
  }

  /** A stage's view. A group gets one only once its own gate is being checked. */
  private viewOf(id: string): AttemptView | undefined {
    const group = this.active.has(id) ? undefined : this.groups.stage(id);
    if (group) this.active.set(id, new AttemptView(group));
    return this.active.get(id);
  }

  private take(stage: StageSummary): AttemptView {
    const view = this.active.get(stage.id) ?? new AttemptView(stage);
    this.active.delete(stage.id);
    return view;
  }

  /** The rows to redraw. They must fit the screen, since rows that have scrolled off cannot be erased. */
  private frame(): Line[] {
    if (this.started === '') return [];
    const room = Math.max(1, Math.min(TALLEST, this.output.rows - 5));
    const hook = this.hook.last(Math.min(LIVE_TAIL, room >> 1));
    const groups = this.groups.rows().slice(0, room >> 2);
    const spinner = toned('cyan', SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length));
    const rechecks = this.rechecks.rows(spinner, (room - hook.length - groups.length) >> 1);
    const height = room - hook.length - groups.length - rechecks.length;
    const working = [...this.active].filter(([id]) => !this.waiting.has(id)).map(([, view]) => view);
    const shown = working.slice(0, height);
    const hidden = working.length - shown.length;
    const facts = [
      `${this.done.size} of ${count(this.total, 'stage')} done`,
      ...(hidden > 0 ? [`${hidden} more running`] : []),
      ...(this.waiting.size > 0 ? [`${this.waiting.size} waiting for a person`] : []),
      ...(this.withoutWorker.size > 0 ? [`${this.withoutWorker.size} waiting for a worker`] : []),
      since(this.started),
      ...(this.spent ? [this.spent] : []),
      'Ctrl-C cancels',
    ];
    // The first row is blank, since a stray Enter leaves that row behind on the screen.
    return [
      [],
      ...indent(hook),
      ...groups,
      ...rechecks,
      ...shown.flatMap((view) => view.frame(spinner, Math.floor(height / shown.length))),
      [],
      [dim(facts.join(' · '))],
    ];
  }
}
