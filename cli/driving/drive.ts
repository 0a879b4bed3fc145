// Drives a run for any command: shows progress, prompts when a person is needed, and prints the outcome.
import { existsSync } from 'node:fs';
import { PawlError } from '../../runtime/errors';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { cancelOnSignals, EXIT, EXIT_OF_STATUS } from '../exit';
import { reportFailure } from '../failure';
import { LiveProgress } from '../progress/live';
import { PlainProgress } from '../progress/plain';
import { nextLines, resumeCommand, undoCommand } from '../views/next-commands';
import { printOutcome } from '../views/run';
import { PermissionPrompter } from './permission-prompter';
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
