// Drives a run for any command: shows progress, prompts when a person is needed, and prints the outcome.
import { existsSync } from 'node:fs';
import { messageOf, PawlError } from '../../runtime/errors';
import type { RunEvent } from '../../runtime/progress';
import type { Request, RunSummary } from '../../runtime/summary';
import { TaskQueue } from '../../runtime/system/queue';
import type { Context } from '../context';
import { cancelOnSignals, EXIT, EXIT_OF_STATUS } from '../exit';
import { reportFailure } from '../failure';
import { LiveProgress } from '../progress/live';
import { PlainProgress } from '../progress/plain';
import type { Progress } from '../progress/progress';
import { nextLines, resumeCommand, undoCommand } from '../views/next-commands';
import { printOutcome } from '../views/run';
import type { ResumeChoices } from './resume-options';
import type { DriveOptions, RunAction } from './run-action';

export async function drive(context: Context, first: RunAction, choices: ResumeChoices): Promise<number> {
  const { human } = context;
  let started: RunSummary | undefined;
  const progress = new (human.terminal ? LiveProgress : PlainProgress)(
    human,
    undoCommand(context, () => started),
  );

  const leave = (): never => {
    progress.stop();
    const next = started ? [resumeCommand(started)] : [];
    human.print([['Left without waiting for the run to stop.'], ...nextLines(context, next, started)]);
    if (context.json)
      context.out.json({ error: { code: 'interrupted', message: 'Left on a second Ctrl-C.' } });
    process.exit(EXIT.cancelled);
  };
  const signal = cancelOnSignals(leave);
  const prompter = new PermissionPrompter(context, progress, signal);
  const options: DriveOptions = {
    signal,
    attended: context.interactive,
    remote: context.remote,
    takeOver: context.takeOver,
    observer: (event) => {
      if (event.type === 'run-started') started = event.run;
      prompter.show(event);
    },
  };
  const warn = (): void => progress.show({ type: 'notice', level: 'info', message: 'Cancelling the run.' });
  const perform = (action: RunAction): Promise<RunSummary> => {
    options.signal.addEventListener('abort', warn);
    return action(options).finally(async () => {
      await prompter.idle();
      options.signal.removeEventListener('abort', warn);
      progress.stop();
    });
  };

  try {
    let run = await perform(first);
    while (run.status === 'waiting' && context.interactive && !signal.aborted && !prompter.declined) {
      const { askForDecision } = await import('../prompts/requests');
      const next = await askForDecision(context, run, choices, options.signal);
      if (next === null) break;
      // Whoever has taken the run since is not the owner that the flag was about.
      options.takeOver = false;
      run = await perform(next);
    }
    const checks = run.waiting.filter(({ kind }) => kind === 'checks');
    // On a terminal, the prompt has just shown the change.
    if (checks.length > 0 && !context.interactive)
      human.print([...(await (await import('../views/review')).reviewLines(context, run, checks)), []]);
    printOutcome(context, run);
    return EXIT_OF_STATUS[run.status];
  } catch (error) {
    // A new run that its `start` hook refused is gone, and cannot be resumed.
    if (started === undefined || !existsSync(started.dir) || !(error instanceof PawlError)) throw error;
    if (error.next.length === 0) error.next.push(resumeCommand(started, 'continue once it is fixed'));
    return reportFailure(context, error, { location: started });
  }
}

class PermissionPrompter {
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
