// Holds the direction of imports.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const root = join(__dirname, '..');

// What a file may import from the project, by the first prefix that matches it.
const PLAN = [
  'plan',
  'specs/refs',
  'stage-walk',
  'group-by',
  'kinds',
  'memoize',
  'plan-defaults',
  'diagnostic',
  'values/fields',
  'values/duration',
  'values/json-size',
  'values/scalars',
  'values/sealed-numbers',
  'values/variables',
  'presets',
  'files/decode',
  'files/limits',
  'reporting/suggest',
  'reporting/wording',
  'expressions/evaluate',
].map((name) => `compiler/${name}`);
const inRuntime = (...names: string[]) => names.map((name) => `runtime/${name}`);
const TYPES = inRuntime('summary', 'progress');
const READING = [...inRuntime('reading/', 'store/find-store', 'store/layout', 'errors'), ...TYPES];

// The runtime's folders, from the top. Each imports only itself and those after it.
const LAYERS = inRuntime(
  'operations/',
  'owner/',
  'runner/',
  'checks/',
  'reading/',
  'store/',
  'git/',
  'core/',
  'errors',
  'system/',
);
const fromLayer = (layer: string) => [...LAYERS.slice(LAYERS.indexOf(layer)), ...TYPES, ...PLAN];

// The core's own folders, and the files beside them that all three share.
const CORE = [/^runtime\/core\/[\w-]+$/, ...TYPES, ...PLAN];

const ALLOWED = {
  'compiler/': ['compiler/', 'schema/'],
  'runtime/core/decide/': [...inRuntime('core/decide/', 'core/render/'), ...CORE],
  'runtime/core/apply/': [...inRuntime('core/apply/', 'core/render/'), ...CORE],
  'runtime/core/render/': ['runtime/core/render/', ...CORE],
  'runtime/core/': CORE,
  'runtime/system/': ['runtime/system/'],
  'runtime/checks/commands': [...fromLayer('runtime/checks/'), 'compiler/shell/scan'],
  // A stage's requirements may be written during the run.
  'runtime/runner/requirements': [...fromLayer('runtime/runner/'), 'compiler/specs/file'],
  'runtime/owner/files/ticked-trees': [...fromLayer('runtime/owner/'), 'compiler/specs/boxes'],
  ...Object.fromEntries(
    LAYERS.filter((layer) => !/core|system/.test(layer)).map((layer) => [layer, fromLayer(layer)]),
  ),
  'runtime/': [...TYPES, ...PLAN],
  'library/': ['library/', 'compiler/', 'runtime/'],
  'server/': [
    'server/',
    'compiler/',
    'schema/',
    'runtime/system/read-bytes',
    'runtime/system/list-folder',
    'runtime/system/shells',
    ...READING,
  ],
  'cli/': ['cli/', 'compiler/', 'runtime/', 'server/', 'package.json'],
  'extension/': [
    'extension/',
    'server/protocol',
    'compiler/kinds',
    'compiler/group-by',
    'compiler/reporting/wording',
    'runtime/git/remote/named-remote',
    'runtime/git/remote/passwords',
    'compiler/import/templates',
    'runtime/errors/check-output',
    'runtime/errors/editor-wording',
    'runtime/system/queue',
  ],
};

// Node modules that reach outside the process, which the pure parts must do without.
const PURE = ['compiler/', 'runtime/core/'];
const HARMLESS = ['node:buffer', 'node:path', 'node:util', 'node:crypto', 'node:vm'];

const files = ['compiler', 'runtime', 'library', 'server', 'cli', 'extension'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.includes('node_modules'))
    .map((name) => posix.join(folder, name.replaceAll('\\', '/'))),
);

function importsOf(file) {
  const text = readFileSync(join(root, file), 'utf8');
  const found = text.matchAll(
    /^(?:import|export)( type)? [^;]*?from '([^']+)'|\b(?:import|require)\('([^']+)'\)/gm,
  );
  return [...found].map(([, typeOnly, fixed, lazy]) => {
    const name = fixed ?? lazy;
    const local = name.startsWith('.');
    return {
      local,
      typeOnly: Boolean(typeOnly),
      target: local ? posix.join(posix.dirname(file), name) : name,
    };
  });
}

describe('the architecture', () => {
  it('has imports that run one way', () => {
    assert.ok(files.length > 50);
    const wrong = files.flatMap((file) => {
      const allowed = Object.entries(ALLOWED).find(([prefix]) => file.startsWith(prefix))[1];
      return importsOf(file)
        .filter(
          ({ local, target }) =>
            local && !allowed.some((rule) => rule.test?.(target) ?? target.startsWith(rule)),
        )
        .map(({ target }) => `${file} imports ${target}`);
    });
    assert.deepEqual(wrong, []);
  });

  it('keeps the compiler and the core free of I/O and clocks', () => {
    const wrong = files
      .filter((file) => PURE.some((prefix) => file.startsWith(prefix)))
      .flatMap((file) => [
        ...importsOf(file)
          .filter(({ target, typeOnly }) => !typeOnly && /^(node:|runtime\/git)/.test(target))
          .filter(({ target }) => !HARMLESS.includes(target))
          .map(({ target }) => `${file} imports ${target}`),
        ...(
          readFileSync(join(root, file), 'utf8').match(/Date\.now|new Date\(\)|Math\.random|process\.\w+/g) ??
          []
        ).map((use) => `${file} uses ${use}`),
      ]);
    assert.deepEqual(wrong, []);
  });

  it('has no folder in the runtime but its layers', () => {
    const entries = readdirSync(join(root, 'runtime')).map((name) => `runtime/${name.replace(/\.ts$/, '')}`);
    assert.deepEqual(entries.sort(), [...LAYERS.map((layer) => layer.replace(/\/$/, '')), ...TYPES].sort());
  });

  it("changes the core's state only in ways that the type checker follows", () => {
    const untyped = files
      .filter((file) => file.startsWith('runtime/core/'))
      .filter((file) => readFileSync(join(root, file), 'utf8').includes('Object.assign'));
    assert.deepEqual(untyped, ['runtime/core/update.ts']);
  });

  it('prints nothing from the runtime', () => {
    const printing = files
      .filter((file) => file.startsWith('runtime/'))
      .filter((file) => /console\.|process\.std(out|err)/.test(readFileSync(join(root, file), 'utf8')));
    assert.deepEqual(printing, []);
  });

  it('has no cycle', () => {
    const cleared = new Set();
    const visit = (file, path) => {
      assert.ok(!path.includes(file), `A cycle: ${[...path.slice(path.indexOf(file)), file].join(' → ')}`);
      if (cleared.has(file) || !files.includes(file)) return;
      for (const { target, local } of importsOf(file)) {
        if (local) visit(`${target}.ts`, [...path, file]);
      }
      cleared.add(file);
    };
    for (const file of files) visit(file, []);
  });
});
