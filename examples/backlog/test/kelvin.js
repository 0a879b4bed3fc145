const assert = require('node:assert/strict');
const { toKelvin } = require('../src/temperature.js');

assert.equal(toKelvin(0), 273.15);
assert.throws(() => toKelvin(-300), RangeError);
