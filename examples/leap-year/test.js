const { isLeap } = require('./leap.js');

// Not node:assert, whose stack trace would bury the one line that matters.
function check(year, expected) {
  if (isLeap(year) === expected) return;
  console.error(`isLeap(${year}) should be ${expected}.`);
  process.exitCode = 1;
}

check(2023, false);
check(2024, true);
check(2000, true);
check(1900, false);
