import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { notices } from '../scripts/notices.mjs';
import { folder, Scratch } from './support/scratch';

const root = new Scratch(join(__dirname, '..'));
const manifest = JSON.parse(root.read('package.json'));

const texts = [
  'README.md',
  'action.yml',
  '.pre-commit-hooks.yaml',
  ...['docs', 'examples', 'extension', 'scripts', '.github'].flatMap((name) =>
    readdirSync(root.path(name), { recursive: true })
      .filter((file) => /\.(md|ya?ml|sh|mjs)$/.test(file) && !file.includes('node_modules'))
      .map((file) => join(name, file)),
  ),
];

function found(pattern) {
  return texts.flatMap((file) => (root.read(file).match(pattern) ?? []).map((text) => ({ file, text })));
}

describe('the release', () => {
  it('has one version, in the manifest, the lockfile and the docs', () => {
    const lock = JSON.parse(root.read('package-lock.json'));
    assert.deepEqual([lock.version, lock.packages[''].version], [manifest.version, manifest.version]);
    const named = found(/pawl-\d[\w.-]*\.tgz/g);
    assert.ok(named.length > 0);
    assert.deepEqual(
      named.filter(({ text }) => text !== `pawl-${manifest.version}.tgz`),
      [],
    );
  });

  it('is compiled against the oldest Node and VS Code that it promises', () => {
    const minor = (range) => /\d+\.\d+/.exec(range)[0];
    const { engines } = JSON.parse(root.read('extension/package.json'));
    assert.equal(minor(manifest.devDependencies['@types/vscode']), minor(engines.vscode));
    assert.equal(minor(manifest.devDependencies['@types/node']), minor(manifest.engines.node));
  });

  it('is installed from no registry or marketplace', () => {
    const fetching =
      /\b(npx|bunx|dlx|(npm|pnpm|yarn|bun) (i|install|add|exec))( -[\w-]+)* pawl(?![\w./-])|--install-extension pawl\.pawl/g;
    // With that flag, npx runs only the project's own copy.
    assert.deepEqual(
      found(fetching).filter(({ text }) => !text.includes('--no-install')),
      [],
    );
  });

  it('has a workflow that names only scripts which exist', () => {
    const { jobs } = parse(root.read('.github/workflows/ci.yml'));
    const steps = Object.values(jobs).flatMap((job) => job.steps);
    const named = steps.flatMap(({ run = '' }) => /^npm run ([\w:]+)/.exec(run)?.[1] ?? []);
    for (const script of [...named, ...jobs.programs.strategy.matrix.script])
      assert.ok(script in manifest.scripts, script);
  });
});

describe('the notices', () => {
  const outputs = [{ inputs: { 'cli/main.ts': {}, 'node_modules/@a/outer/lib/index.js': {} } }];
  const packages = {
    'node_modules/@a/outer/package.json':
      '{"name":"@a/outer","version":"1.0.0","license":"MIT","dependencies":{"inner":"2"}}',
    'node_modules/@a/outer/License.txt': '\ufeffOuter\r\nterms\r\n',
    'node_modules/@a/outer/NOTICE': 'Outer notice',
    'node_modules/@a/outer/node_modules/inner/package.json': '{"name":"inner","version":"2.0.0"}',
    'node_modules/inner/package.json': '{"name":"inner","version":"1.0.0"}',
    'node_modules/inner/LICENSE': 'Other terms',
  };

  it('hold the files of each bundled package, and of those that it depends on', () => {
    const { dir } = folder({
      ...packages,
      'node_modules/@a/outer/node_modules/inner/COPYING': 'Inner terms',
    });
    assert.deepEqual(
      notices(dir, outputs)
        .split(/\n+(?:=+\n+)?/)
        .slice(1, -1),
      ['@a/outer 1.0.0 (MIT)', 'Outer', 'terms', 'Outer notice', 'inner 2.0.0', 'Inner terms'],
    );
  });

  it('cannot be written for a package with no licence file', () => {
    assert.throws(
      () => notices(folder(packages).dir, outputs),
      /inner 2\.0\.0 is bundled, but .* has no licence file/,
    );
  });
});
