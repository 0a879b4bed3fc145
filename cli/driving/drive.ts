// What every command that moves a run does: show progress, ask when a person is needed, say how it ended.
import { existsSync } from 'node:fs';
import { PawlError } from '../../runtime/errors';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { EXIT, EXIT_OF_STATUS } from '../exit';
import { reportFailure } from '../failure';
import { LiveProgress } from '../progress/live';
import { PlainProgress } from '../progress/plain';
import { nextLines, resumeCommand, wayBack } from '../views/next-commands';
import { printOutcome } from '../views/run';
import { Attendant } from './permission-prompter';
import type { Choices } from './resume-options';
import type { Move, Watch } from './run-action';
import { cancelOnSignals } from './signals';

export async function drive(context: Context, first: Move, choices: Choices = {}): Promise<number> {
  const { human } = context;
  let started: RunSummary | undefined;
  const progress = new (human.terminal ? LiveProgress : PlainProgress)(
    human,
    wayBack(context, () => started),
  );

  const leave = (): never => {
    progress.rest();
    const next = started ? [resumeCommand(started)] : [];
    human.print([['Left without waiting for the run to stop.'], ...nextLines(context, next, started)]);
    if (context.json)
      context.out.json({ error: { code: 'interrupted', message: 'Left on a second Ctrl-C.' } });
    process.exit(EXIT.cancelled);
  };
  const signal = cancelOnSignals(leave);
  const attendant = new Attendant(context, progress, signal);
  const watch: Watch = {
    signal,
    attended: context.interactive,
    observer: (event) => {
      if (event.type === 'run-started') started = event.run;
      attendant.show(event);
    },
  };
  const warn = (): void => progress.show({ type: 'notice', level: 'info', message: 'Cancelling the run.' });
  const make = (move: Move): Promise<RunSummary> => {
    watch.signal.addEventListener('abort', warn);
    return move(watch).finally(async () => {
      await attendant.idle();
      watch.signal.removeEventListener('abort', warn);
      progress.rest();
    });
  };

  try {
    let run = await make(first);
    while (run.status === 'waiting' && context.interactive && !signal.aborted && !attendant.declined) {
      const { consult } = await import('../prompts/requests');
      const next = await consult(context, run, choices, watch.signal);
      if (next === null) break;
      run = await make(next);
    }
    printOutcome(context, run);
    return EXIT_OF_STATUS[run.status];
  } catch (error) {
    // A new run that its `start` hook refused is gone, and cannot be resumed.
    if (started === undefined || !existsSync(started.dir) || !(error instanceof PawlError)) throw error;
    if (error.next.length === 0) error.next.push(resumeCommand(started, 'continue once it is fixed'));
    return reportFailure(context, error, { place: started });
  }
}
