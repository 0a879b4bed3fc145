// Writes docs/rules.md from what the compiler says of its fixtures. It needs a build, and ShellCheck.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
require('tsx/cjs');

if (require('../test/compiler/catalog.ts').HAS_SHELLCHECK) {
  const { rulesPage } = require('../test/compiler/rules-page.ts');
  writeFileSync(new URL('../docs/rules.md', import.meta.url), rulesPage());
} else {
  console.error('The page shows a finding of ShellCheck, which is not on the PATH. Install it first.');
  process.exitCode = 1;
}
