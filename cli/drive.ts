// What every command that moves a run does: show progress, ask when a person is needed, say how it ended.
import type { Observer } from '../runtime/progress';
import type { RunSummary } from '../runtime/summary';
import type { Context } from './context';
import { EXIT_OF_STATUS } from './exit';
import { LiveProgress } from './progress/live';
import { PlainProgress } from './progress/plain';
import type { Choices } from './resuming';
import { cancelOnSignals } from './signals';
import { printOutcome } from './views/run';

export interface Watch {
  observer: Observer;
  signal: AbortSignal;
}

/** Takes a run as far as it can go without a person. */
export type Move = (watch: Watch) => Promise<RunSummary>;

export async function drive(context: Context, first: Move, choices: Choices = {}): Promise<number> {
  const { human } = context;
  const progress = human.terminal ? new LiveProgress(human) : new PlainProgress(human);
  const watch: Watch = { observer: (event) => progress.show(event), signal: cancelOnSignals() };
  const warn = (): void => progress.show({ type: 'notice', level: 'info', message: 'Cancelling the run.' });
  const make = (move: Move): Promise<RunSummary> => {
    watch.signal.addEventListener('abort', warn);
    return move(watch).finally(() => {
      watch.signal.removeEventListener('abort', warn);
      progress.rest();
    });
  };

  let run = await make(first);
  while (run.status === 'waiting' && context.interactive && !watch.signal.aborted) {
    const { consult } = await import('./prompts/consult');
    const next = await consult(context, run, choices, watch.signal);
    if (next === null) break;
    run = await make(next);
  }
  printOutcome(context, run);
  return EXIT_OF_STATUS[run.status];
}
