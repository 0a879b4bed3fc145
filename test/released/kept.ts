import assert from 'node:assert/strict';

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Maps whose keys are the user's, where one more key is a change and not a new field. */
export const USERS_OWN = /^(inputs|outputs|env|fields|values|with|mcp|headers|default)$/;

function withoutAdded(now, before, open = true) {
  if (Array.isArray(now) && Array.isArray(before))
    return now.map((each, at) => withoutAdded(each, before[at]));
  if (!isMap(now) || !isMap(before)) return now;
  const entries = Object.entries(now).filter(([key]) => !open || key in before);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, withoutAdded(value, before[key], !USERS_OWN.test(key))]),
  );
}

/** Asserts that all that a release gave is still given. Only fields may have been added. */
export function assertKept(now, before) {
  assert.deepEqual(withoutAdded(now, before), before);
}
