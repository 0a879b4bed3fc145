// The packed tarball: what it holds, and how it serves as a dependency of a project.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { DOCS } from '../docs/manual';
import type { Project } from '../support/project';
import { consumer, itServesAsDependency } from './consumer';
import { ROOT } from './support';

describe('the package', () => {
  let p: Project;
  let packed: string[];

  before(() => {
    p = consumer();
    // Packing would build again, under the feet of other tests.
    execFileSync(process.execPath, ['scripts/pack.mjs'], { cwd: ROOT });
    const flags = ['--ignore-scripts', '--silent', '--json', '--pack-destination', p.out.dir];
    const [{ filename, files }] = JSON.parse(
      execFileSync('npm', ['pack', ...flags], { cwd: ROOT, encoding: 'utf8' }),
    );
    packed = files.map(({ path }) => path).sort();
    mkdirSync(p.path('node_modules/pawl'), { recursive: true });
    execFileSync('tar', [
      '-xf',
      p.out.path(filename),
      '--strip-components=1',
      '-C',
      p.path('node_modules/pawl'),
    ]);
  });

  itServesAsDependency(() => p);

  it('holds only what it needs', () => {
    assert.deepEqual(packed, [
      'LICENSE',
      'README.md',
      'dist/NOTICES.txt',
      'dist/acp.js',
      'dist/cli.js',
      'dist/commands.bytecode',
      'dist/commands.js',
      'dist/index.d.ts',
      'dist/index.js',
      'dist/mcp.js',
      'dist/reaper.js',
      'dist/server.js',
      'dist/stage.d.ts',
      'dist/stage.js',
      ...[...DOCS].sort(),
      'package.json',
      'schema/pipeline.schema.json',
      'schema/plan.schema.json',
    ]);
  });

  it('has the licences of what it bundles, and of nothing that only builds it', () => {
    const notices = p.read('node_modules/pawl/dist/NOTICES.txt');
    for (const name of [
      'yaml',
      'commander',
      'zod',
      '@dagrejs/graphlib',
      '@modelcontextprotocol/server',
      'ajv-formats',
    ])
      assert.ok(notices.includes(`=\n${name} `), name);
    assert.doesNotMatch(notices, /^(esbuild|mocha|vscode-languageclient) \d/m);
  });

  it('keeps the MCP SDK out of the other commands', () => {
    const holds = (name) =>
      p.read(`node_modules/pawl/dist/${name}.js`).includes('notifications/tools/list_changed');
    assert.deepEqual(['mcp', 'commands', 'cli'].map(holds), [true, false, false]);
  });

  it('keeps the compiler out of pawl/stage', () => {
    assert.ok(p.read('node_modules/pawl/dist/stage.js').length < 80_000);
  });
});
