// Every public name, read from the product, as the lines of names.txt.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, EXIT_OF_STATUS } from '../../cli/exit';
import { CODES } from '../../compiler/codes';
import { signatures } from '../../compiler/expressions/overloads';
import extension from '../../extension/package.json';
import manifest from '../../package.json';
import { compileText } from '../compiler/support';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';
import { jsonFields } from './json-fields';
import { keysOfSchema } from './keys';

const ROOT = join(__dirname, '..', '..');
const LIST = join(__dirname, 'names.txt');

/** Pawl's own processes pass these to each other. */
const PRIVATE_VARIABLE = /^PAWL_(CALLER|DETACHED|RUN_DIR|TREE_)$/;

const EXPRESSIONS =
  `inputs item index attempt feedback outputs run.id stage.path stages.a.status stages.a.outputs
  stages.a.reply stages.a.artifacts stages.a.results stages.a.results[0].item stages.a.results[0].status
  stages.a.results[0].outputs`.split(/\s+/);

const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Where files are now that a release had elsewhere. */
const MOVED = { 'index.ts': 'library/index.ts', 'stage.ts': 'library/stage.ts' };

/** The text of files, and of all the source in folders. */
function source(...paths) {
  const inside = (path) => readdirSync(join(ROOT, path), { recursive: true }).map((name) => join(path, name));
  return paths
    .map((path) => MOVED[path] ?? path)
    .flatMap((path) => (path.endsWith('.ts') ? path : inside(path)))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(join(ROOT, path), 'utf8'))
    .join('\n');
}

function compiles(expression) {
  const { plan } = compileText(`
agents: { coder: { use: claude } }
stages:
  - { id: a, prompt: Go., repeat: { until: outputs.done, max: 2 }, outputs: { done: boolean } }
  - { id: b, for-each: [x], run: work, gate: [{ expect: 'size([${expression}]) > 0' }] }`);
  return plan !== null;
}

async function commands() {
  const here = folder();
  const help = async (...args) => (await pawl(here, ...args, '--help')).stdout;
  const flags = (text) =>
    text.split(/\n(?= {2}-)/).flatMap((entry) => {
      const names = found(/^ {2}(-\S+(?: -\S+)?)/.exec(entry)?.[1] ?? '', /(-[\w-]+)/g);
      const choices = found(/choices:([^)]*)/.exec(entry)?.[1] ?? '', /"(\w+)"/g);
      return [...names, ...choices.map((choice) => `${names.at(-1)}=${choice}`)];
    });
  const top = await help();
  const names = flags(top);
  for (const command of found(top, /^ {2}(?!pawl |help )([a-z][a-z-]*) /gm)) {
    const own = flags(await help(command)).filter((flag) => !flags(top).includes(flag));
    names.push(command, ...own.map((flag) => `${command} ${flag}`));
  }
  return names;
}

function exportsOf(name, file) {
  const text = source(`${file}.ts`);
  const types = [
    ...found(text, /^export type \{([^}]*)\}/gm).flatMap((list) => list.match(/\w+/g)),
    ...found(text, /\b(?:type|interface) ([A-Z]\w*)/g).filter((type) =>
      new RegExp(`^export (\\{[^}]*type|type|interface) ${type}\\b`, 'm').test(text),
    ),
  ];
  const values = Object.keys(require(join(ROOT, 'dist', file)));
  return [...values.map((value) => `${name} ${value}`), ...types.map((type) => `${name} type ${type}`)];
}

/** The fields of each exported interface, and the words of each exported union. */
function members(text) {
  const declarations = /^export (?:interface (\w+)[^{]*\{(.*?)^\}|type (\w+) =([\s|'a-z-]*);)/gms;
  return [...text.matchAll(declarations)].flatMap(([, shape, fields, union, words]) =>
    shape
      ? found(fields, /^ {2}(\w+)\??[:(]/gm).map((field) => `${shape}.${field}`)
      : found(words, /'([a-z-]+)'/g).map((word) => `${union}=${word}`),
  );
}

/** Sets of words that JSON fields hold, each by the text that its declaration starts with. */
const WORDS = {
  request: ['runtime/summary.ts', "kind: 'approval'"],
  checkpoint: ['runtime/summary.ts', 'type CheckpointKind ='],
  change: ['runtime/summary.ts', "kind: 'added'"],
  severity: ['compiler/diagnostic.ts', 'type Severity ='],
  pattern: ['compiler/ears', 'type Pattern ='],
  standing: ['runtime/reading/report/shape.ts', 'const STANDINGS ='],
};

function words() {
  return Object.entries(WORDS).flatMap(([set, [path, start]]) => {
    const declaration = source(path)
      .split(';')
      .find((each) => each.includes(start));
    return found(declaration ?? '', /'([a-z-]+)'/g).map((word) => `${set}=${word}`);
  });
}

export async function namesNow() {
  const { configuration } = extension.contributes;
  const editor = join(__dirname, '..', '..', 'extension');
  const parts = readdirSync(editor)
    .map((name) => join(editor, name, 'contributes.json'))
    .filter(existsSync);
  const ofEditor = [
    extension.contributes,
    ...parts.map((file) => JSON.parse(readFileSync(file, 'utf8'))),
  ].flatMap((part) => part.commands ?? []);
  const exported = [...exportsOf('pawl', 'index'), ...exportsOf('pawl/stage', 'stage')];
  const isExported = (member) => exported.some((name) => name.endsWith(` ${member.split(/[.=]/)[0]}`));
  const [command, json] = await Promise.all([commands(), jsonFields()]);
  const kinds = {
    key: keysOfSchema(),
    expression: EXPRESSIONS.filter(compiles),
    function: [...signatures().keys()],
    command,
    exit: Object.entries({ ...EXIT, ...EXIT_OF_STATUS }).map(([name, code]) => `${name}=${code}`),
    json,
    'json-word': words(),
    diagnostic: Object.keys(CODES),
    refusal: [
      ...found(source('runtime/errors'), /^ {2}'?([a-z-]+)'?: \(/gm),
      ...found(source('cli'), /(?:\brefusal\(\s*|error: \{ code: )'([a-z-]+)'/g),
      ...found(source('cli/commands/import.ts'), /^ {4}'([a-z-]+)': `/gm),
    ],
    variable: found(source('cli', 'runtime', 'library'), /\b(PAWL_[A-Z_]+)/g).filter(
      (name) => !PRIVATE_VARIABLE.test(name),
    ),
    export: [...Object.keys(manifest.exports).map((path) => `pawl${path.slice(1)}`), ...exported],
    member: members(source('library', 'stage.ts', 'runtime/summary.ts')).filter(isExported),
    'run-event': found(source('runtime/progress.ts'), /\btype: '([a-z-]+)'/g),
    'journal-event': found(source('runtime/core/events.ts'), /\btype: '([a-z-]+)'/g),
    'editor-command': ofEditor.map(({ command }) => command),
    'editor-setting': Object.keys(configuration.properties),
  };
  const lines = Object.entries(kinds).flatMap(([kind, names]) => names.map((name) => `${kind} ${name}`));
  return [...new Set(lines)];
}

export function namesListed() {
  return existsSync(LIST) ? readFileSync(LIST, 'utf8').trimEnd().split('\n') : [];
}

export async function addNames() {
  const listed = namesListed();
  const fresh = (await namesNow()).filter((name) => !listed.includes(name));
  writeFileSync(LIST, `${[...listed, ...fresh].sort().join('\n')}\n`);
  return `New names: ${fresh.length}.`;
}
