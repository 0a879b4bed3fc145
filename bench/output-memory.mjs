// Peak memory of the built command line while a stage prints a great deal. It needs GNU time and util-linux.
//   node bench/output-memory.mjs [MEGABYTES] [lines|unbroken|secret]…
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const LIMIT_MIB = 200;
const [megabytes = '1000', ...chosen] = process.argv.slice(2);
const LINE = 'x'.repeat(79);
const OUTPUTS = {
  lines: `yes ${LINE}`,
  unbroken: "tr '\\0' x < /dev/zero",
  secret: `yes ${LINE}$TOKEN`,
};
const PAWL = '/usr/bin/time -f %M -o peak "$NODE" "$CLI"';
const READERS = {
  'fast pipe': `${PAWL} run | cat > shown`,
  'slow pipe': `${PAWL} run | while [ "$(head -c 1000000 | tee -a shown | wc -c)" != 0 ]; do sleep 0.2; done`,
  file: `${PAWL} run > shown`,
  terminal: `script -qec '${PAWL} run' /dev/null > shown`,
  logs: `${PAWL} logs | cat > shown`,
};

const env = {
  ...process.env,
  NODE: process.execPath,
  CLI: fileURLToPath(new URL('../dist/cli.js', import.meta.url)),
  PAWL_STORE: '',
  TERM: 'xterm',
  TOKEN: 'an-invented-secret',
};
for (const name of chosen.length > 0 ? chosen : Object.keys(OUTPUTS)) {
  const cwd = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  const sh = (script) => execFileSync('bash', ['-o', 'pipefail', '-c', script], { cwd, env, stdio: 'pipe' });
  const stages = [{ id: 'print', run: `head -c ${megabytes}000000 < <(${OUTPUTS[name]})` }];
  const pipeline = { version: 1, name, ...(name === 'secret' && { secrets: ['TOKEN'] }), stages };
  writeFileSync(join(cwd, 'pipeline.yaml'), JSON.stringify(pipeline));
  try {
    for (const [reader, command] of Object.entries(READERS)) {
      sh(reader === 'logs' ? 'rm -f shown' : 'rm -rf shown .pawl');
      const started = performance.now();
      sh(command);
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      const mib = Math.round(Number(readFileSync(join(cwd, 'peak'), 'utf8')) / 1024);
      const gaps = Number(sh('grep -c "Output is left out" shown || true'));
      console.log(`${name}, ${reader}: ${mib} MiB, ${seconds} s, ${gaps} gaps`);
      if (mib >= LIMIT_MIB) process.exitCode = 1;
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
