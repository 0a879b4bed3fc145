import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seconds } from '../src/duration.js';

test('R1: reads one part', () => assert.deepEqual(['2h', '5m', '45s'].map(seconds), [7200, 300, 45]));

test('R2: adds several parts', () => assert.equal(seconds('1h30m'), 5400));

test('R3: refuses other text', () => assert.throws(() => seconds('soon'), /soon/));
