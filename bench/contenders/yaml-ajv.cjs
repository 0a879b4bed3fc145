// The least that a validator in Node does: parse each file, and hold it to a precompiled schema.
const { readFileSync } = require('node:fs');
const { parse } = require('yaml');
const { validate } = require('../../compiler/shape/validate.generated.js');

const files = process.argv.slice(2);
const valid = files.filter((file) => validate(parse(readFileSync(file, 'utf8'))));
console.log(`${valid.length} valid`);
process.exitCode = valid.length === files.length ? 0 : 1;
