// Compares a page with what its module really exports.
const { readFileSync } = require('node:fs');

const [name] = process.argv.slice(2);
const page = readFileSync(`docs/${name}.md`, 'utf8');
for (const exported of Object.keys(require(`../src/${name}.js`))) {
  if (page.includes(`\`${exported}\``)) continue;
  console.log(`${exported} in src/${name}.js has no comment, so its page cannot describe it.`);
  process.exitCode = 1;
}
