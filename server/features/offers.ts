import type { Offer, RunCommand, RunSummary } from '../protocol';
import { actionsOf } from '../runs/actions';

/** What a command from the palette could apply to. Each history is one pipeline's runs, newest first. */
export function offers(command: RunCommand, histories: RunSummary[][]): Offer[] {
  return histories
    .flatMap((history) =>
      history.flatMap((run, age) =>
        actionsOf(run)
          .filter((action) => action.command === command)
          .map(({ target }) => ({ target, latest: age === 0 })),
      ),
    )
    .sort((a, b) => b.target.run.started.localeCompare(a.target.run.started));
}
