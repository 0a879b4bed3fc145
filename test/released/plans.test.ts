import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { assertKept } from './kept';
import { keysOfSchema, keysUsed } from './keys';
import { PIPELINES, planFile, planNow } from './plans';

describe('the pipelines of earlier releases', () => {
  for (const pipeline of PIPELINES) {
    it(`compile to the same plan: ${basename(pipeline)}`, () => {
      assertKept(planNow(pipeline), JSON.parse(readFileSync(planFile(pipeline), 'utf8')));
    });
  }

  it('use every key', () => {
    const used = PIPELINES.flatMap((file) => keysUsed(parse(readFileSync(file, 'utf8'), { merge: true })));
    const unused = keysOfSchema().filter((key) => !key.includes('=') && !used.includes(key));
    assert.deepEqual(unused, [], `Add a pipeline with ${unused}, and run "npm run released".`);
  });
});
