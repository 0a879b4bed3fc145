// Picks, tests or ticks the first open item of BACKLOG.md.
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');

const text = readFileSync('BACKLOG.md', 'utf8');
const [open, ...later] = text.matchAll(/^- \[ \] (.*)/gm);
if (!open && process.argv[2] !== 'test') throw new Error('BACKLOG.md has no open item.');
const output = (values) => appendFileSync(process.env.PAWL_OUTPUT, JSON.stringify(values));

const commands = {
  pick: () => output({ task: open[1] }),
  test() {
    // The run's last check comes when every item is ticked.
    const soFar = open ? text.slice(0, open.index + open[0].length) : text;
    for (const [file] of soFar.matchAll(/test\/\w+\.js/g)) require(`../${file}`);
  },
  tick() {
    writeFileSync('BACKLOG.md', text.replace(/^- \[ \]/m, '- [x]'));
    output({ left: later.length });
  },
};
commands[process.argv[2]]();
