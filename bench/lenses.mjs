// How soon a lens follows a run, what the server reads for it, and what it does when idle. It needs Linux's /proc.
//   node bench/lenses.mjs [OLD_RUNS]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import pawl from '../dist/index.js';

const [STAGES, LIMIT_MS, IDLE_MS] = [20, 250, 10_000];
const oldRuns = Number(process.argv[2] ?? 1000);
const dist = (name) => fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));

const cwd = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
const file = join(cwd, 'pipeline.yaml');
const uri = pathToFileURL(file).href;
const write = (stages) => writeFileSync(file, `checkpoint: { files: none }\nstages:\n${stages.join('')}`);
execFileSync('git', ['init', '-q'], { cwd });
write(['  - { id: old, run: ["true"] }\n']);
for (let count = 0; count < oldRuns; count++) await pawl.run(file);
// Each stage's last act is to note the time.
write(
  Array.from({ length: STAGES }, (_, n) => `  - { id: s${n}, run: sleep 0.4; date +%s%3N > ${n}.ended }\n`),
);

const server = spawn(process.execPath, [dist('server'), '--stdio']);
const connection = createProtocolConnection(server.stdout, server.stdin);
const seen = new Map();
async function look() {
  for (const { range, command } of await connection.sendRequest('textDocument/codeLens', {
    textDocument: { uri },
  })) {
    const stage = range.start.line - 2;
    if (stage >= 0 && command.title.startsWith('✓') && !seen.has(stage)) seen.set(stage, Date.now());
  }
}
connection.onRequest('workspace/codeLens/refresh', look);
connection.listen();

const proc = (name) => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');
const bytesRead = () => Number(/rchar: (\d+)/.exec(proc('io'))[1]);
const wakes = () => Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(proc('status'))[1]);

try {
  const capabilities = { workspace: { codeLens: { refreshSupport: true } } };
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities });
  const textDocument = { uri, languageId: 'yaml', version: 1, text: readFileSync(file, 'utf8') };
  const opened = performance.now();
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  await look();
  console.log(`First lenses, with ${oldRuns} old runs: ${Math.round(performance.now() - opened)} ms`);

  const before = bytesRead();
  await once(spawn(process.execPath, [dist('cli'), 'run', '--id', 'new'], { cwd, stdio: 'ignore' }), 'exit');
  await sleep(1000);
  const delays = readdirSync(cwd)
    .filter((name) => name.endsWith('.ended'))
    .map(
      (name) =>
        (seen.get(Number.parseInt(name, 10)) ?? Infinity) - Number(readFileSync(join(cwd, name), 'utf8')),
    )
    .sort((a, b) => a - b);
  console.log(`From a stage's end to its lens: median ${delays[STAGES / 2]} ms, worst ${delays.at(-1)} ms`);
  const journal = readFileSync(join(cwd, '.git/pawl/runs/new/journal.jsonl')).length;
  console.log(
    `The server and its children read ${bytesRead() - before} bytes in all, of a journal of ${journal}`,
  );

  // V8 tidies its heap for a while after work.
  await sleep(2 * IDLE_MS);
  const [idleBytes, idleWakes] = [bytesRead(), wakes()];
  await sleep(IDLE_MS);
  console.log(
    `Idle for ${IDLE_MS / 1000} s: ${wakes() - idleWakes} wake-ups, ${bytesRead() - idleBytes} bytes read`,
  );
  if (delays.length < STAGES || delays.at(-1) > LIMIT_MS) process.exitCode = 1;
} finally {
  connection.dispose();
  server.kill();
  rmSync(cwd, { recursive: true, force: true });
}
