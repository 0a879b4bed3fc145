// Bundles everything that the package ships into dist/.
import { join } from 'node:path';
import { build } from 'esbuild';
import './precompile-schema.mjs';

const root = join(import.meta.dirname, '..');

const entryPoints = {
  cli: 'cli/main.ts',
  reaper: 'runtime/processes/reaper.ts',
  acp: 'runtime/executors/agent/acp.ts',
  server: 'server/main.ts',
  index: 'index.ts',
  stage: 'stage.ts',
};

await build({
  absWorkingDir: root,
  entryPoints,
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  logLevel: 'warning',
});
