// The least that a durable runner can do: for each step, start the command, then append a line and sync it.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { fdatasyncSync, openSync, writeSync } = require('node:fs');

async function run(steps) {
  const journal = openSync('journal', 'a');
  let passed = 0;
  for (let step = 0; step < steps; step++) {
    const [code] = await once(spawn('sh', ['-c', 'true'], { stdio: 'ignore' }), 'exit');
    writeSync(journal, `${JSON.stringify({ step, code })}\n`);
    fdatasyncSync(journal);
    if (code === 0) passed++;
  }
  console.log(passed);
}

run(Number(process.argv[2]));
