// Tests `decide` with no process and no disk. Each row of a table has the decision that must come next, and the
// events that follow from it.
import assert from 'node:assert/strict';
import { apply, initialState } from '../../../runtime/core/apply/run-events';
import { decide } from '../../../runtime/core/decide/decide';
import { recover } from '../../../runtime/core/decide/resume';
import { decisionEvent } from '../../../runtime/owner/person-decisions';
import { summarize } from '../../../runtime/reading/summarize';
import { planOf } from '../../compiler/support';

/** The files never change. */
const tree = 'tree';

const verdicts = ({ stage, criteria }, finding) =>
  criteria.map(({ id }) => ({ type: 'verdict-given', stage, criterion: id, tree, after: tree, ...finding }));
const resumed = { type: 'run-resumed', head: null };

// What can come of work, of a check and of a delay.
export const gives =
  (outputs) =>
  ({ stage }) => [{ type: 'work-finished', stage, tree, outputs }];
export const works = gives({});
export const breaks = ({ stage }) => [
  { type: 'work-finished', stage, tree, failure: { kind: 'work', message: 'The work exited with code 1.' } },
];
export const passes = (act) => verdicts(act, { verdict: 'passed' });
export const fails = (act) =>
  act.first
    ? [{ type: 'failed-first', stage: act.stage, criteria: act.criteria.map(({ id }) => id), after: tree }]
    : verdicts(act, { verdict: 'failed', message: 'The check exited with code 1.' });
export const elapses = ({ stage }) => [{ type: 'delay-elapsed', stage }];

// What a person can do to a run that has stopped.
export const resume = (_, state) => [...recover(state), resumed];
export const decides = (decision) => (_, state) => [
  decisionEvent(state, { by: 'reviewer', ...decision }),
  resumed,
];

/** An act as the tables write it. A command that is a list shows its arguments. */
function label({ type, stage, job, criteria, first, ms }) {
  if (type === 'delay') return `delay ${stage} ${ms}ms`;
  const details = criteria?.map(({ id }) => id) ?? job?.command.argv?.slice(1) ?? [];
  return [first ? 'first check' : type, stage, `#${job?.attempt}`, ...details].join(' ');
}

/**
 * Runs the pipeline through the rows, and gives its summary. A row is `[decision, outcome]`, where a decision is
 * an act or the status with which the run stops. The last row has no outcome.
 * An act's `job`, or a stop's `reason`, must match the patterns in the row's third column.
 */
export function follow(pipeline, rows, inputs = {}) {
  const state = initialState('/run', {
    type: 'run-started',
    ...{ id: 'run', seed: 'seed', plan: planOf(pipeline), inputs, head: null, tree, time: 0 },
    location: { workspace: '/project', pipeline: 'pipeline.yaml', sources: [] },
    coverage: { nested: [] },
  });
  const record = (event) => apply(state, { ...event, time: 0 });

  function nextDecision() {
    for (let events = 0; events < 1000; events++) {
      const next = decide(state, new Set());
      if (!Array.isArray(next)) {
        record(next.event);
        if (next.event.type === 'run-rested') return [next.event.status, next.event];
        continue;
      }
      assert.equal(next.length, 1, 'A table has one act at a time');
      const [act] = next;
      const { type, stage, of } = act;
      if (type === 'restore') record({ type: 'restore-finished', stage, tree });
      else if (type === 'snapshot')
        record({ type: of === 'directory' ? 'files-saved' : 'place-saved', stage, tree });
      else if (type === 'conclude') gives(act.outputs)(act).forEach(record);
      else return [label(act), act];
    }
    assert.fail('It records events without end');
  }

  for (const [index, [expected, outcome, patterns = {}]] of rows.entries()) {
    const [decision, subject] = nextDecision();
    assert.equal(
      decision,
      expected,
      `Row ${index + 1} has "${expected}", and the decision was "${decision}"`,
    );
    for (const [field, pattern] of Object.entries(patterns))
      assert.match((subject.job ?? subject)[field], pattern);
    outcome?.(subject, state).forEach(record);
  }
  return summarize(state, 'interrupted');
}
