const { writeFileSync } = require('node:fs');

const rows = JSON.parse(process.env.RESULTS).map(
  ({ item, status }) => `| ${item} | ${status === 'passed' ? 'Up to date' : 'Needs a person'} |\n`,
);
writeFileSync('docs/AUDIT.md', `# Docs audit\n\n| Module | Page |\n|---|---|\n${rows.join('')}`);
