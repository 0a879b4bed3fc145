import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

const slugs = Array.from({ length: 0x10000 }, (_, code) => slug(`a${String.fromCharCode(code)}z`));

test('a slug needs no escaping in a URL', () => {
  for (const text of slugs) assert.equal(encodeURIComponent(text), text);
});

test('a slug is its own slug', () => {
  for (const text of slugs) assert.equal(slug(text), text);
});
