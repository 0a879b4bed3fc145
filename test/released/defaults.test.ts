import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fillDefaults } from '../../compiler/plan-defaults';
import { differences } from '../../runtime/core/plan-diff';
import { PIPELINES, planFile, planNow } from './plans';

describe('the plans of earlier releases', () => {
  for (const pipeline of PIPELINES) {
    it(`are no change of plan once their defaults are filled in: ${basename(pipeline)}`, () => {
      const stored = JSON.parse(readFileSync(planFile(pipeline), 'utf8'));
      fillDefaults(stored);
      assert.deepEqual(differences(stored, planNow(pipeline)), []);
    });
  }
});
