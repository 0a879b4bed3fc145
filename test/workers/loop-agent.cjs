// An agent for `protocol: stdin` that writes a module, and gets every other one wrong until it has had feedback.
const { readFileSync, writeFileSync } = require('node:fs');

const message = readFileSync(0, 'utf8');
const [, name] = /Write (\w+)/.exec(message);
const isRight = name.length % 2 === 0 || message.includes(`${name} is not done`);
writeFileSync(`src/${name}.txt`, isRight ? `${name} done\n` : 'draft\n');
writeFileSync(`build/${name}.o`, 'compiled');
writeFileSync(`${process.env.PAWL_ARTIFACTS}/notes.md`, `Notes on ${name}\n`);
console.log(`I wrote ${name}. ${JSON.stringify({ letters: name.length })}`);
