// What a stage costs, and what a whole run of one stage costs.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runChain } from '../chain.mjs';
import { interleave, node, processTable, scratch } from '../measure.mjs';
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
  };
}
