// What must hold of a run, whatever faults it met.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/pawl';
import { executionsOf, faultsProject } from './pipeline';
import { acceptedSessions, sessionsOf } from './sessions';

/** A connection that was cut stays silent until TCP next tries it. */
const AFTERMATH_MS = 20_000;
const CLEARING_MS = 120_000;

/** The result of a run on one machine with no faults. */
export async function undisturbed() {
  const p = faultsProject(0);
  const run = await p.json(0, 'run');
  return resultOf(p, run, executionsOf(p.out, run.id));
}

/** Only the signatures of the `accepted` executions are made alike, so any other shows as a difference. */
function resultOf(p, { status, cautions, stages, dir }, accepted) {
  const read = (root, paths) =>
    Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  const changed = p.git('status', '--porcelain', '--ignored').split('\n');
  const attempts = join(dir, 'attempts');
  const artifacts = readdirSync(attempts, { recursive: true }).filter((path) => path.includes('/artifacts/'));
  const result = {
    status,
    cautions,
    files: read(
      p.dir,
      changed.map((line) => line.slice(3)),
    ),
    artifacts: Object.values(read(attempts, artifacts)),
    stages: stages.map(({ id, status, attempts, outputs, reply, criteria }) => {
      const verdicts = criteria.map(({ id, verdict }) => [id, verdict]);
      return { id, status, attempts, outputs, reply, verdicts };
    }),
  };
  const names = new Map(accepted.map(({ id, stage, attempt }) => [id, `${stage} ${attempt}`]));
  const alike = JSON.parse(JSON.stringify(result).replace(/by-\d+-\d+/g, (id) => names.get(id) ?? id));
  alike.artifacts.sort();
  return alike;
}

export async function judge(trial, expected) {
  const { project, id, cluster } = trial;
  await assertNothingLeft(cluster, id);
  const { events, executions } = trial;
  const sessions = sessionsOf(events);
  const taken = acceptedSessions(events);
  const accepted = executions.filter(
    ({ stage, attempt, session }) => taken.get(`${stage} ${attempt}`) === session,
  );
  assert.deepEqual(resultOf(project, await project.json(0, 'status', id), accepted), expected);

  const twice = (keys) => keys.filter((key, i) => keys.indexOf(key) < i);
  const finished = events.filter(({ type }) => type === 'stage-finished').map(({ stage }) => stage);
  assert.deepEqual(twice(finished), [], 'A stage finished twice.');
  const acts = executions.map(
    ({ kind, stage, attempt, session }) => `${kind} ${stage} ${attempt} ${session}`,
  );
  assert.deepEqual(twice(acts), [], 'A worker did something twice, where it should have been taken up.');
  for (const execution of executions.filter((each) => !accepted.includes(each))) {
    const { lost = Infinity } = sessions.find(({ id }) => id === execution.session) ?? {};
    const passed = events.find(({ type, stage }) => type === 'stage-finished' && stage === execution.stage);
    assert.ok(lost <= passed.time, `${execution.id} was dropped, though its worker was not lost.`);
  }
  for (const session of sessions.filter(({ lost }) => lost))
    assert.ok(
      trial.faults.some((fault) => explains(fault, session)),
      `The session ${session.id} was lost with no fault of its worker or of Temporal.`,
    );
}

function explains({ target, pid, from, to }, session) {
  const reaches = target === 'temporal' || (target === 'worker' && pid === session.pid);
  return reaches && from <= session.lost && to + AFTERMATH_MS >= session.awaited;
}

/** The workers come first, since one that still has a session may yet push. */
async function assertNothingLeft({ owner, workers, bare }, run) {
  const left = () => {
    const processes = [...owner.pids(), ...workers.flatMap(({ host }) => host.pids())];
    const homes = workers.map(({ process }) => /Its files are in (.*)\.$/m.exec(process.output.stdout)[1]);
    return [
      ...workers
        .filter(({ process }) => process.child.exitCode !== null)
        .map(({ host }) => `${host.label} has ended`),
      ...processes.filter((pid) => !workers.some(({ process }) => process.child.pid === pid)).map(commandOf),
      ...homes.flatMap((home) => readdirSync(join(home, 'runs')).map((name) => `the session ${name}`)),
      ...bare.git('for-each-ref', '--format=%(refname)', 'refs/pawl/work').split('\n').filter(Boolean),
    ];
  };
  await until(() => left().length === 0, run, CLEARING_MS).catch(() =>
    assert.deepEqual(left(), [], `Left: ${left()}`),
  );
}

function commandOf(pid) {
  try {
    return `the process ${readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').slice(-100)}`;
  } catch {
    return `the process ${pid}`;
  }
}
