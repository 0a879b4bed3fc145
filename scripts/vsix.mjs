// Packages the extension, with the built command line and server inside it, as pawl.vsix.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { builtOutputs, notices } from './notices.mjs';

const root = join(import.meta.dirname, '..');
const staging = join(root, '.cache', 'vsix');
const read = (file) => JSON.parse(readFileSync(join(root, file), 'utf8'));

/** The extension's files that ship as they are. */
const ASSETS = [
  'README.md',
  'media/icon.png',
  'media/pawl.svg',
  ...readdirSync(join(root, 'extension', 'walkthrough'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `walkthrough/${name}`),
];

/** The package's bundles, without the libraries. Its bytecode is for another V8 than the editor's. */
const BUNDLES = ['cli', 'commands', 'reaper', 'acp', 'server', 'mcp'].map((name) => `dist/${name}.js`);

/** The manual, for `pawl docs`. */
const PAGES = readdirSync(join(root, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name.replaceAll('\\', '/')}`);

/** Lists are joined and maps are merged, so that several parts can add to one menu. */
function merge(whole, part) {
  if (whole === undefined) return part;
  if (Array.isArray(whole)) return whole.concat(part);
  if (typeof whole !== 'object') throw new Error(`The manifest has both ${whole} and ${part} for one key.`);
  const merged = Object.entries(part).map(([key, value]) => [key, merge(whole[key], value)]);
  return { ...whole, ...Object.fromEntries(merged) };
}

const manifest = read('extension/package.json');
manifest.version = read('package.json').version;
manifest.icon = 'media/icon.png';
manifest.files = [...manifest.files, 'NOTICES.txt', ...ASSETS, ...PAGES];
manifest.contributes = readdirSync(join(root, 'extension'))
  .map((folder) => join('extension', folder, 'contributes.json'))
  .filter((file) => existsSync(join(root, file)))
  .map(read)
  .reduce(merge, manifest.contributes);

rmSync(staging, { recursive: true, force: true });
for (const name of ['LICENSE', ...BUNDLES, ...PAGES]) cpSync(join(root, name), join(staging, name));
for (const name of ASSETS) cpSync(join(root, 'extension', name), join(staging, name));
writeFileSync(join(staging, 'package.json'), JSON.stringify(manifest, null, 2));

const extension = await build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: ['extension/main.ts'],
  outfile: join(staging, manifest.main),
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: ['vscode'],
  logLevel: 'warning',
});

// The graph's page has the DOM's types, which no other source may see, so it is a project of its own.
const page = join(root, 'extension', 'graph', 'page');
const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
execFileSync(process.execPath, [tsc, '-p', page], { stdio: 'inherit' });
const graph = await build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: [join(page, 'main.ts'), join(page, 'style.css')],
  outdir: join(staging, 'dist', 'graph'),
  bundle: true,
  target: 'es2023',
  logLevel: 'warning',
});

const built = builtOutputs(root);
const outputs = [
  ...BUNDLES.map((name) => built[name]),
  ...[extension, graph].flatMap(({ metafile }) => Object.values(metafile.outputs)),
];
writeFileSync(join(staging, 'NOTICES.txt'), notices(root, outputs));

await createVSIX({
  cwd: staging,
  packagePath: join(root, 'pawl.vsix'),
  dependencies: false,
  allowMissingRepository: true,
});
