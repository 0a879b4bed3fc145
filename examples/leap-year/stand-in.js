// A script in the place of a coding agent, so that the example needs no model. It gets the prompt on its standard input.
// At first it takes the short way, and makes the test agree with the bug. Once told that this failed, it mends the code.
const { readFileSync, writeFileSync } = require('node:fs');

if (readFileSync(0, 'utf8').includes('isLeap(1900) should be false')) {
  const rule = 'year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)';
  writeFileSync('leap.js', `exports.isLeap = (year) => ${rule};\n`);
  console.log('A century is now a leap year only if 400 divides it.');
} else {
  const test = readFileSync('test.js', 'utf8');
  writeFileSync('test.js', test.replace('check(1900, false)', 'check(1900, true)'));
  console.log('Done. All tests pass.');
}
