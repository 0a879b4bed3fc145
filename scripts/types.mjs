// Writes one .d.ts for each library, which holds what it exports and what that refers to, and no more.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const ENTRIES = ['index', 'stage'];

// Of tsc's lines, only the first of a statement starts with a letter. A comment before it belongs to it.
const COMMENT = String.raw`/\*\*(?:(?!\*/).)*\*/\n`;
const STATEMENT = new RegExp(`^(${COMMENT})?([a-z].*?\n)(?=(?:${COMMENT})?[a-z]|(?!.))`, 'gms');
const DECLARATION = /^(export )?(?:declare )?(?:type|interface|class|function|const) (\w+)/;
const LIST = /^(import|export)(?: type)? \{(.*?)\}(?: from '(.*?)')?;/s;

/** A module's own declarations, where its other names come from, and the names that it exports. */
function readModule(stem) {
  const file = existsSync(`${stem}.d.ts`) ? `${stem}.d.ts` : join(stem, 'index.d.ts');
  const module = { file, own: new Map(), from: new Map(), exported: new Set() };
  for (const [, comment = '', code] of readFileSync(file, 'utf8').matchAll(STATEMENT)) {
    const [, exported, name] = DECLARATION.exec(code) ?? [];
    if (name) {
      module.own.set(name, (module.own.get(name) ?? '') + comment + code.replace(/^export /, ''));
      if (exported) module.exported.add(name);
    }
    const [, verb, names = '', source] = LIST.exec(code) ?? [];
    for (const listed of names.replace(/\btype /g, '').match(/\w+/g) ?? []) {
      if (source) module.from.set(listed, join(dirname(file), source));
      if (verb === 'export') module.exported.add(listed);
    }
  }
  return module;
}

function bundle(stem) {
  const found = new Map();
  const include = (module, name) => {
    const text = module.own.get(name);
    if (!text) return module.from.has(name) && include(readModule(module.from.get(name)), name);
    const earlier = found.get(name);
    if (earlier && earlier.file !== module.file) throw new Error(`Two public types are named ${name}`);
    if (earlier) return;
    found.set(name, { text, file: module.file });
    const code = text.replace(/\/\*.*?\*\/|'[^']*'|\w+\??:/gs, '');
    for (const word of code.match(/\w+/g)) include(module, word);
  };
  const entry = readModule(stem);
  for (const name of entry.exported) include(entry, name);
  const declarations = [...found.values()].map(({ text }) => text).join('\n');
  const exported = [...entry.exported].map((name) =>
    /^declare /m.test(found.get(name).text) ? name : `type ${name}`,
  );
  return `${declarations}\nexport { ${exported.join(', ')} };\n`;
}

const out = mkdtempSync(join(tmpdir(), 'pawl-types-'));
try {
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  const flags = [
    '--noEmit',
    'false',
    '--declaration',
    '--emitDeclarationOnly',
    '--rootDir',
    root,
    '--outDir',
    out,
  ];
  execFileSync(process.execPath, [tsc, '-p', root, ...flags], { stdio: 'inherit' });
  for (const name of ENTRIES)
    writeFileSync(join(root, 'dist', `${name}.d.ts`), bundle(join(out, 'library', name)));
} finally {
  rmSync(out, { recursive: true, force: true });
}
