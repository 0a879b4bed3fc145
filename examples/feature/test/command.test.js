import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const duration = (text) => spawnSync(process.execPath, ['bin/duration.js', text], { encoding: 'utf8' });

test('R4: prints the seconds', () => assert.equal(duration('1m5s').stdout, '65\n'));

test('R5: reports other text', () => {
  const { status, stderr } = duration('soon');
  assert.equal(status, 1);
  assert.match(stderr, /soon/);
});
