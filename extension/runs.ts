// Which run, or which of its requests, a command from the palette means.
import type { Offer, RequestTarget, RunCommand, RunTarget, Targets } from '../server/protocol';
import type { Context } from './context';
import { type Choice, choose, notify } from './prompts';
import { moment } from './text';

interface Wording {
  title: string;
  /** What to say when the command applies to nothing. */
  none: string;
}

export async function pickTarget<Command extends RunCommand>(
  { server, pipelines }: Context,
  command: Command,
  { title, none }: Wording,
): Promise<Targets[Command] | undefined> {
  await pipelines.list();
  const offers = (await server.ask('pawl/offers', { command })) as Offer<Targets[Command]>[];
  const [first] = offers;
  if (!first) return void notify('info', none);
  // An older run is not the one in the lenses, so it is never taken without asking.
  if (offers.length === 1 && first.latest) return first.target;
  return choose(
    title,
    'Choose a run',
    offers.map(({ target }) => ({ value: target, ...describe(target) })),
  );
}

function describe(target: RunTarget | RequestTarget): Omit<Choice<never>, 'value'> {
  const { id, name, status, started } = target.run;
  return {
    label: name,
    description: `${status} · ${moment(started)} · ${id}`,
    detail: 'request' in target ? `${target.request.stage}: ${target.request.message}` : undefined,
  };
}
