// What a stage costs, and what a whole run of one stage costs.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runChain } from '../chain.mjs';
import { atLeast, atMost, interleave, node, processTable, scratch, under } from '../measure.mjs';
import { buildSqlite } from '../peers.mjs';

function runPeer(file, steps) {
  const sample = node([join(import.meta.dirname, '..', 'contenders', file), steps], { cwd: scratch() });
  assert.equal(Number(sample.stdout), steps, `Not every step of ${file} passed.`);
  return sample;
}

const race = (stages, rounds, others = {}) =>
  interleave(
    {
      Floor: () => runPeer('floor.cjs', stages),
      Pawl: () => runChain(stages),
      ...others,
      LangGraph: () => runPeer('langgraph.mjs', stages),
    },
    rounds,
  );

export default async function stages({ rounds }) {
  buildSqlite();
  const one = await race(1, rounds ?? 11, {
    'Pawl, in a git repository': () => runChain(1, { repository: true }),
  });
  const many = await race(1000, rounds ?? 3);
  return {
    title: 'Stages',
    tables: [processTable('One stage', one), processTable('1,000 stages', many)],
    targets: [
      atMost('One stage: Pawl / floor', one.Pawl.ms / one.Floor.ms, 2.5),
      atLeast('One stage: LangGraph / Pawl', one.LangGraph.ms / one.Pawl.ms, 4),
      atMost('1,000 stages: Pawl / floor', many.Pawl.ms / many.Floor.ms, 1.3),
      atLeast('1,000 stages: LangGraph / Pawl', many.LangGraph.ms / many.Pawl.ms, 3.5),
      under("1,000 stages: Pawl's peak MiB", many.Pawl.mib, 100),
    ],
  };
}
