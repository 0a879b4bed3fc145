// Bundles everything that the package ships into dist/.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { writeBytecode } from './bytecode.mjs';

// `.ci/run` builds once, and then runs suites side by side.
if (process.env.PAWL_TEST_BUILT) process.exit();

await import('./precompile-schema.mjs');

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const cache = join(root, '.cache');

const entryPoints = {
  cli: 'cli/start/main.ts',
  commands: 'cli/main.ts',
  reaper: 'runtime/runner/processes/reaper.ts',
  acp: 'runtime/runner/agent/acp.ts',
  server: 'server/main.ts',
  mcp: 'cli/mcp/main.ts',
  index: 'library/index.ts',
  stage: 'library/stage.ts',
};

/** ASCII is the quickest to load. What esbuild leaves is in patterns and tagged templates, which take escapes too. */
function inAscii(code) {
  return code.replace(/\P{ASCII}/gu, (character) =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

/** Each file is replaced whole, so that a test which runs beside a build never loads half of one. */
function publish(draft) {
  const built = readdirSync(draft);
  mkdirSync(dist, { recursive: true });
  // To those who wait for a build, cli.js means that it is complete.
  for (const name of [...built.filter((name) => name !== 'cli.js'), 'cli.js'])
    renameSync(join(draft, name), join(dist, name));
  // Packing adds types and notices, which it writes afresh each time.
  for (const name of readdirSync(dist).filter(
    (name) => !built.includes(name) && !/\.(d\.ts|md|txt)$/.test(name),
  ))
    rmSync(join(dist, name), { recursive: true, force: true });
}

mkdirSync(cache, { recursive: true });
const scratch = mkdtempSync(join(cache, 'build-'));
try {
  const draft = join(scratch, 'dist');
  const { metafile, outputFiles } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'dist',
    write: false,
    metafile: true,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    // Its build for Node looks up $LOG_TOKENS for each token, which is slow and would print into our output.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    target: 'node20.19',
    // Names are kept and lines are short, so that a stack trace can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 160,
    logLevel: 'warning',
  });
  mkdirSync(draft);
  for (const { path, text } of outputFiles) {
    const name = path.slice(dist.length + 1);
    writeFileSync(join(draft, name), inAscii(text), { mode: name === 'cli.js' ? 0o755 : 0o644 });
  }
  writeBytecode(draft);
  writeFileSync(join(scratch, 'bundled.json'), JSON.stringify(metafile));
  renameSync(join(scratch, 'bundled.json'), join(cache, 'bundled.json'));
  publish(draft);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
