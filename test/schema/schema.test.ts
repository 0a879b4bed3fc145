import assert from 'node:assert/strict';
import Ajv from 'ajv';
import { parse } from 'yaml';
import pipeline from '../../schema/pipeline.schema.json';
import plan from '../../schema/plan.schema.json';
import { planOf } from '../compiler/support';
import { blocksOf } from '../docs/manual';

function keysOf(schema) {
  if (typeof schema !== 'object' || schema === null) return [];
  return [...Object.entries(schema.properties ?? {}), ...Object.values(schema).flatMap(keysOf)];
}

describe('the schemas', () => {
  it('describe every key', () => {
    assert.deepEqual(
      [...keysOf(pipeline), ...keysOf(plan)].filter(([, { description }]) => !description),
      [],
    );
  });

  it('serve an editor that reads YAML with its own types', () => {
    const fits = new Ajv({ allowUnionTypes: true }).compile(pipeline);
    const example = blocksOf('docs/language.md')[0].text;
    assert.ok(planOf(example));
    assert.ok(fits(parse(example)), JSON.stringify(fits.errors));
    assert.ok(fits(parse('stages: [{ id: a, run: true, retry: 3, env: { PORT: 80 } }]')));
    assert.ok(!fits(parse('stages: [{ id: a, rnu: x }]')));
  });
});
