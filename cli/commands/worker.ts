import { runWorker } from '../../runtime/operations/worker/worker';
import type { Context } from '../context';
import { readJobs } from '../driving/resume-options';
import { EXIT } from '../exit';
import { refusal, reportFailure } from '../failure';
import { toned } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';

interface WorkerFlags {
  queue: string;
  jobs?: string;
}

/** npm forwards a signal that its child already got, so a second one within this time is a duplicate. */
const DUPLICATE_MS = 1000;

export async function worker(context: Context, _args: string[], flags: WorkerFlags): Promise<never> {
  const { queue } = flags;
  if (!/^[A-Za-z0-9][\w.-]{0,99}$/.test(queue))
    throw refusal('usage', `--queue takes the name that "runs-on" gives, but got ${JSON.stringify(queue)}.`);
  const jobs = readJobs(flags.jobs) ?? 1;
  const say = (level: 'info' | 'warning', message: string): void =>
    context.out.print(
      linesOf(message).map((line, at) =>
        level === 'warning' && at === 0 ? [toned('yellow', 'warning: '), line] : [line],
      ),
    );
  const [drain, stop] = [new AbortController(), new AbortController()];
  let first: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (first === undefined)
        say('info', 'Finishing the stages in hand, and taking no more. A second signal ends them.');
      first ??= Date.now();
      drain.abort();
      if (Date.now() - first > DUPLICATE_MS) stop.abort();
    });
  }
  const { remote } = context;
  const code = await runWorker({ queue, jobs, remote, drain: drain.signal, stop: stop.signal, say }).then(
    () => EXIT.ok,
    (error) => reportFailure(context, error),
  );
  await Promise.all([context.out.flushed(), context.err.flushed()]);
  // Temporal's native threads would keep the process alive while its server is out of reach.
  process.exit(code);
}
