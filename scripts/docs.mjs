// Writes what the manual generates: its tables of keys, from the schema, and docs/rules.md, from what the
// compiler says of its fixtures. It needs a build, and ShellCheck.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
require('tsx/cjs');

const write = (page, text) => writeFileSync(new URL(`../${page}`, import.meta.url), text);

const { DOCS, read } = require('../test/docs/manual.ts');
const { withFreshTables } = require('../test/docs/key-tables.ts');
for (const page of DOCS) write(page, withFreshTables(read(page)));

const { withFreshChecks } = require('../test/docs/checks-table.ts');
write('docs/checks.md', withFreshChecks(read('docs/checks.md')));

if (require('../test/compiler/catalog.ts').HAS_SHELLCHECK) {
  write('docs/rules.md', require('../test/compiler/rules-page.ts').rulesPage());
} else {
  console.error('docs/rules.md shows a finding of ShellCheck, which is not on the PATH. Install it first.');
  process.exitCode = 1;
}
