import { messageOf } from '../../runtime/errors';
import type { RunEvent } from '../../runtime/progress';
import type { Request, RunSummary } from '../../runtime/summary';
import { TaskQueue } from '../../runtime/system/queue';
import type { Context } from '../context';
import type { Progress } from '../progress/progress';

export class PermissionPrompter {
  /** Whether the person has left a request waiting, and so must not be asked again at once. */
  declined = false;
  private run: RunSummary | undefined;
  private readonly queue = new TaskQueue();
  private asking: Promise<void> | undefined;
  /** Events held back while a prompt is on the screen. Output events are dropped, since the log has them. */
  private buffered: RunEvent[] | undefined;

  constructor(
    private readonly context: Context,
    private readonly progress: Progress,
    private readonly signal: AbortSignal,
  ) {}

  show(event: RunEvent): void {
    if (event.type === 'run-started') this.run = event.run;
    if (!this.buffered) this.progress.show(event);
    else if (event.type !== 'output') this.buffered.push(event);
    if (event.type === 'request-opened' && event.request.kind === 'permission' && this.context.interactive) {
      this.asking = this.queue.run(() => this.ask(event.request));
    }
  }

  /** Resolves once no prompt is on the screen. */
  async idle(): Promise<void> {
    await this.asking;
  }

  private async ask(request: Request): Promise<void> {
    const { context, run, signal } = this;
    if (!run || this.declined) return;
    const buffered: RunEvent[] = [];
    this.buffered = buffered;
    this.progress.suspend();
    try {
      const [{ askForDecision }, { pauseRun }] = await Promise.all([
        import('../prompts/requests'),
        import('../../runtime/operations/pause-and-cancel'),
      ]);
      const action = await askForDecision(context, { ...run, waiting: [request] }, {}, signal, false);
      this.declined = action === null;
      // If the person leaves the request waiting, pause the run, which ends the agent.
      await (action
        ? action({ observer: () => {}, signal, attended: false })
        : signal.aborted || pauseRun(run.dir));
    } catch (error) {
      buffered.push({ type: 'notice', level: 'warning', message: messageOf(error) });
    }
    this.buffered = undefined;
    for (const event of buffered) this.progress.show(event);
  }
}
