// Writes a module's page from the comments in its source.
const { readFileSync, writeFileSync } = require('node:fs');

const [name] = process.argv.slice(2);
const described = readFileSync(`src/${name}.js`, 'utf8').matchAll(/\/\*\* (.*) \*\/\s*exports\.(\w+)/g);
const lines = [...described].map(([, comment, exported]) => `- \`${exported}\`: ${comment}\n`);
writeFileSync(`docs/${name}.md`, `# ${name}\n\n${lines.join('')}`);
