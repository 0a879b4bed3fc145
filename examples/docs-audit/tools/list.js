const { appendFileSync, readdirSync } = require('node:fs');

const modules = readdirSync('src').map((file) => file.replace(/\.js$/, ''));
appendFileSync(process.env.PAWL_OUTPUT, JSON.stringify({ modules }));
