import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

test('prints a slug for each line', () => {
  const input = 'First Post\r\nGrüße aus Köln\n';
  const output = execFileSync(process.execPath, ['bin/slug.js'], { input, encoding: 'utf8' });
  assert.equal(output, 'first-post\ngrusse-aus-koln\n');
});
