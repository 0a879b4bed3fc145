const assert = require('node:assert/strict');
const { toFahrenheit } = require('../src/temperature.js');

assert.equal(toFahrenheit(100), 212);
assert.equal(toFahrenheit(-40), -40);
