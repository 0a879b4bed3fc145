import type { Offer, RunCommand } from '../protocol';
import { actionsOf } from '../runs/actions';
import type { Listed } from '../runs/runs';

/** What a command from the palette could apply to. Each history is one pipeline's runs, newest first. */
export function offers(command: RunCommand, histories: { uri: string; runs: Listed[] }[]): Offer[] {
  return histories
    .flatMap(({ uri, runs }) =>
      runs.flatMap((listed, age) =>
        (listed.kind === 'run' ? actionsOf(listed.run) : [])
          .filter((action) => action.command === command)
          .map(({ target }) => ({ uri, target, latest: age === 0 })),
      ),
    )
    .sort((a, b) => b.target.run.started.localeCompare(a.target.run.started));
}
