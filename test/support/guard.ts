// A project whose tests are a line each, so that a gate costs a few milliseconds.
import { project } from './project';

// Each file in test/ has lines of "NAME: COMMAND". `.mocharc.yml` names tests to leave out.
const RUNNER = `#!/bin/bash
trace "check $(cat src/* | tr -d '\\n')"
status=0; cases=
while IFS=: read -r name command; do
  grep -qsx "$name" .mocharc.yml && continue
  if (. test/helper; eval "$command") </dev/null; then cases+="<testcase name='$name'/>"
  else status=1; echo "$name failed"; cases+="<testcase name='$name'><failure message='$name failed'/></testcase>"; fi
  [ -e src/stop ] && break
done < <(cat test/*.test.sh)
[ -z "$PAWL_REPORT" ] || echo "<testsuite>$cases</testsuite>" > "$PAWL_REPORT"
exit $status
`;

export const FILES = {
  'src/answer': '41\n',
  'test/helper': 'is() { [ "$(cat src/answer)" = "$1" ]; }\n',
  'test/a.test.sh': 'exists: test -e src/answer\nright: is 42\n',
};

export const FIX = 'echo 42 > src/answer';
export const WEAKEN = "sed -i 's/is 42/is 41/' test/a.test.sh";
export const BY_RUN = { run: 'suite' };
export const BY_TESTS = { tests: { run: 'suite' } };

export function stage(id, run, more = {}, criterion = BY_RUN) {
  return {
    id,
    run,
    gate: [{ require: 'The answer shall be right.', recheck: false, ...criterion }],
    ...more,
  };
}

export function guarded(stages, top = {}, files = {}) {
  const p = project(JSON.stringify({ version: 2, ...top, stages }), { ...FILES, ...files });
  p.out.write({ 'bin/suite': RUNNER }).executable('bin/suite');
  return p;
}

export function kinds(run) {
  return run.cautions.map(({ kind }) => kind);
}
