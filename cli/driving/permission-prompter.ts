// Puts an agent's requests for permission to the person at the terminal, while the run and the agent go on living.
import type { RunEvent } from '../../runtime/progress';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import type { Progress } from '../progress/progress';

export class PermissionPrompter {
  /** Whether the person has left a request waiting, and so must not be asked again at once. */
  declined = false;
  private run: RunSummary | undefined;
  private queue: Promise<void> = Promise.resolve();
  /** What happens while a prompt is on the screen. Output is only a passing view, and the log has it. */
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
      this.queue = this.queue.then(() => this.ask(event.request));
    }
  }

  /** Resolves once no prompt is on the screen. */
  idle(): Promise<void> {
    return this.queue;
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
        import('../../runtime/operations/pause'),
      ]);
      const action = await askForDecision(context, { ...run, waiting: [request] }, {}, signal, false);
      this.declined = action === null;
      // With nobody to answer, the agent is ended and the run comes to rest.
      await (action
        ? action({ observer: () => {}, signal, attended: false })
        : signal.aborted || pauseRun(run.dir));
    } catch (error) {
      buffered.push({
        type: 'notice',
        level: 'warning',
        message: error instanceof Error ? error.message : String(error),
      });
    }
    this.buffered = undefined;
    for (const event of buffered) this.progress.show(event);
  }
}
