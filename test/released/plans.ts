// The frozen pipelines, each with the plan that it first compiled to.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../../compiler/compile';

const FOLDER = join(__dirname, 'pipelines');

export const PIPELINES = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => join(FOLDER, name));

export const planFile = (pipeline) => pipeline.replace(/yaml$/, 'plan.json');

export function planNow(pipeline) {
  const { plan, diagnostics } = compile(pipeline, (path) => readFileSync(path));
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity === 'error'),
    [],
  );
  return JSON.parse(JSON.stringify(plan));
}

export function addPlans() {
  const fresh = PIPELINES.filter((pipeline) => !existsSync(planFile(pipeline)));
  for (const pipeline of fresh)
    writeFileSync(planFile(pipeline), `${JSON.stringify(planNow(pipeline), null, 2)}\n`);
  return `New plans: ${fresh.length}.`;
}
