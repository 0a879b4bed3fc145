// Runs the pipeline under faults, on several clusters side by side, until enough have struck.
import { Tally } from '../kills/tally';
import { Cluster } from './cluster';
import { FAULTS } from './faults';
import { judge, undisturbed } from './oracle';
import { sessionsOf } from './sessions';
import { Trial } from './trial';

const FAULTS_IN_A_RUN = 10;
/** About how many events a run has. */
const EVENTS = 150;

/**
 * Gives what was reached, and the transcript of each run that failed. Faults are due `within` a run's first so many
 * events. `say` hears of each run as it ends.
 */
export async function campaign({ faults, seed, clusters, within = EVENTS, say = () => {} }) {
  const expected = await undisturbed();
  const tally = new Tally('faults');
  const failures = [];
  // Those that did not strike come back, so every kind strikes as often.
  const due = Array.from({ length: faults }, (_, i) => FAULTS[i % FAULTS.length]);
  const runOn = async (cluster) => {
    const id = `run-${++tally.runs}`;
    const planned = due.splice(0, FAULTS_IN_A_RUN);
    const trial = new Trial(cluster, id, `${seed} ${id}`);
    try {
      await trial.run(planned, within);
      await judge(trial, expected);
    } catch (error) {
      failures.push(`${id} of seed ${seed}: ${error.message}\n${trial.transcript()}`);
      say(failures.at(-1));
      return false;
    }
    for (const { name } of trial.faults)
      planned.splice(
        planned.findIndex((fault) => fault.name === name),
        1,
      );
    due.push(...planned);
    count(tally, trial);
    say(`${id} held under ${trial.faults.length} faults.`);
    return true;
  };
  const useClusters = async () => {
    while (due.length > 0) {
      const cluster = new Cluster();
      try {
        await cluster.open();
        // What a failed run leaves would be blamed on the next.
        while (due.length > 0 && (await runOn(cluster)));
      } finally {
        cluster.close();
      }
    }
  };
  await Promise.all(
    Array.from({ length: Math.min(clusters, Math.ceil(faults / FAULTS_IN_A_RUN)) }, useClusters),
  );
  return { tally, failures };
}

function count(tally, { faults, events, executions, cluster, id }) {
  for (const { name, hit } of faults) tally.count({ [name]: hit, 'all hit': hit });
  const reports = cluster.pushes(id).filter(({ change }) => change === 'moved');
  for (const { id: session, lost } of sessionsOf(events).filter(({ lost }) => lost)) {
    const isLate = reports.some(({ name, time }) => name.startsWith(session) && time > lost);
    tally.note('lost workers', isLate ? 'pushed a late result' : 'pushed nothing more');
  }
  const kills = faults.filter(({ target }) => target === 'owner');
  for (const { start, end } of executions)
    if (kills.some(({ from }) => start < from && from < end)) tally.note('commands', 'outlived their owner');
}
