import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

function assertSlug(title, expected) {
  const actual = slug(title);
  assert.equal(actual, expected, `slug("${title}") is "${actual}", not "${expected}"`);
}

test('R1: joins words in lower case', () => assertSlug('  Hello,   World 2!', 'hello-world-2'));

test('R2: drops accents', () => assertSlug('Crème brûlée', 'creme-brulee'));

test('R3: spells other letters in ASCII', () => assertSlug('Straße nach Tromsø', 'strasse-nach-tromso'));

test('R4: refuses a title with no words', () => assert.throws(() => slug('?!'), /no letters or digits/));
