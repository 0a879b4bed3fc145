// The campaign's pipeline. Each execution of work signs all that it makes, and tells the campaign of itself.
import { project } from '../support/project';

export const QUEUE = 'pool';

// On a worker, the folder that stands in for the run's is named by the session. A fault may hold a pause.
const TRACE = `
id="by-$$-$(date +%s%N)"
trace() {
  echo "$1 $id $kind $PAWL_STAGE $PAWL_ATTEMPT \${PAWL_RUN_DIR##*/} \${WORKER:-owner} $$ $(date +%s%3N)" >> "$OUT/$PAWL_RUN_ID"
}
pause() {
  sleep "$1"
  while [ -e "$OUT/$WORKER.held" ]; do sleep 0.2; done
}
trace start
`;

/** It appends before and after its sleep, so work that is cut short, repeated or merged twice shows in the file. */
const WORK = `kind=work ${TRACE}
echo "$id begins" >> "$FILE"
[ -z "$STEP" ] || pawl step note -- sh -c 'echo "$0 steps" >> "$FILE"' "$id" || exit
pause "$(cat seconds)"
echo "$id ends" >> "$FILE"
echo "$id" | tee ignored "$PAWL_ARTIFACTS/by"
echo "by=$id" > "$PAWL_OUTPUT"
trace end
`;

const CHECK = `kind=check ${TRACE}
pause 0.5
trace end
[ "$(tail -n 1 "$FILE")" = "$(cat ignored) ends" ] && [ "$PAWL_ATTEMPT" -ge "\${PASSES_AT:-1}" ]
`;

const GATE =
  'gate: [{ id: signed, require: The file shall end as this work left it., run: sh check.sh, recheck: false }]';

const PIPELINE = `
version: 2
agents: { signer: { protocol: stdin, command: [sh, work.sh] } }
stages:
  - id: parts
    for-each: [a, b, c, d]
    parallel: 3
    runs-on: ${QUEUE}
    retry: 2
    env: { FILE: "\${{ item }}.txt", PASSES_AT: "\${{ item == 'b' ? '2' : '1' }}" }
    outputs: { by: string }
    run: sh work.sh
    ${GATE}
  - id: join
    run: cat a.txt b.txt c.txt d.txt >> all.txt
  - id: agent
    needs: [join]
    runs-on: ${QUEUE}
    env: { FILE: a.txt }
    agent: signer
    prompt: Sign it.
    gate: [{ id: ends, require: The file shall be whole., run: grep -q ends a.txt }]
  - id: group
    needs: [join]
    runs-on: ${QUEUE}
    env: { FILE: all.txt }
    stages:
      - { id: first, env: { STEP: "yes" }, outputs: { by: string }, run: sh work.sh }
      - { id: second, outputs: { by: string }, run: sh work.sh, ${GATE} }
`;

export function faultsProject(seconds) {
  const files = { '.gitignore': 'ignored\n', 'work.sh': WORK, 'check.sh': CHECK, seconds: String(seconds) };
  return project(PIPELINE, files);
}

/** Every start of work or of a check in the run, wherever it was. */
export function executionsOf(out, run) {
  const executions = new Map();
  for (const line of out.has(run) ? out.read(run).split('\n').slice(0, -1) : []) {
    const [what, id, kind, stage, attempt, session, worker, pid, time] = line.split(' ');
    const numbers = { attempt: Number(attempt), pid: Number(pid), start: Number(time) };
    if (what === 'start') executions.set(id, { id, kind, stage, session, worker, ...numbers });
    else executions.get(id).end = Number(time);
  }
  return [...executions.values()];
}
