// Packages the extension, with the built command line and server inside it, as pawl.vsix.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const staging = join(root, '.cache', 'vsix');
const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));

rmSync(staging, { recursive: true, force: true });
for (const name of ['LICENSE', ...['cli', 'reaper', 'acp', 'server'].map((bundle) => `dist/${bundle}.js`)]) {
  cpSync(join(root, name), join(staging, name));
}
const manifest = { ...manifestOf('extension'), version: manifestOf('.').version };
writeFileSync(join(staging, 'package.json'), JSON.stringify(manifest, null, 2));

await build({
  absWorkingDir: root,
  entryPoints: ['extension/main.ts'],
  outfile: join(staging, manifest.main),
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: ['vscode'],
  logLevel: 'warning',
});

await createVSIX({
  cwd: staging,
  packagePath: join(root, 'pawl.vsix'),
  dependencies: false,
  allowMissingRepository: true,
});
