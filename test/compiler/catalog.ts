// Every fixture in this folder's *fixtures.ts files, and the way to run one.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { shellcheck } from '../../cli/pipelines/shellcheck';
import { compile } from '../../compiler/compile';
import type { Fixture } from './fixtures';

export const MAIN = 'pipeline.yaml';
const FOLDER = '/project';

export const unmark = (text) => text.replace(/[«»]/g, '');

export const HAS_SHELLCHECK = spawnSync('shellcheck', ['--version']).status === 0;

export function needsShellcheck() {
  if (!HAS_SHELLCHECK) this.skip();
}

/** By code. A file gives its table in an export whose name ends in FIXTURES. */
export function allFixtures() {
  const all = new Map<string, Fixture[]>();
  const names = readdirSync(__dirname).filter((name) => name.endsWith('fixtures.ts'));
  for (const name of names.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    const tables = Object.entries(require(join(__dirname, name))).filter(([key]) => key.endsWith('FIXTURES'));
    assert.ok(tables.length > 0, `${name} exports no table of fixtures`);
    for (const [code, fixtures] of tables.flatMap(([, table]) => Object.entries(table)))
      all.set(code, [...(all.get(code) ?? []), ...fixtures]);
  }
  return all;
}

/** What `pawl validate` finds in these files, each by its name. Only its own fixtures pay for ShellCheck. */
export function diagnose(code, files) {
  const { diagnostics, scripts, plan } = compile(join(FOLDER, MAIN), (path) => {
    const text = files[relative(FOLDER, path)];
    if (text === undefined) throw Object.assign(new Error(path), { code: 'ENOENT' });
    return unmark(text);
  });
  assert.equal(
    plan === null,
    diagnostics.some(({ severity }) => severity === 'error'),
  );
  return [...diagnostics, ...(code === 'shellcheck' ? shellcheck(scripts).diagnostics : [])].map((found) => ({
    ...found,
    file: relative(FOLDER, found.file),
  }));
}

/** Puts text in place of ranges, which come in order. */
export function applyEdits(text, edits) {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const offset = (line, column) => starts[line - 1] + column - 1;
  return edits
    .map((edit) => ({
      ...edit,
      start: offset(edit.line, edit.column),
      end: offset(edit.endLine, edit.endColumn),
    }))
    .sort((a, b) => a.start - b.start)
    .reduceRight((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}

export const said = (diagnostics) => diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n');

export function expectFixture(code, [marked, message, , others]: Fixture) {
  const files = { [MAIN]: marked, ...others };
  const diagnostics = diagnose(code, files);
  assert.deepEqual(
    diagnostics.map((found) => found.code),
    [code],
    said(diagnostics),
  );
  const [{ file, line, column, endLine, endColumn, message: actual }] = diagnostics;
  assert.match(actual, message);
  const marks = [
    { line, column, endLine: line, endColumn: column, text: '«' },
    { line: endLine, column: endColumn, endLine, endColumn, text: '»' },
  ];
  assert.equal(applyEdits(unmark(files[file] ?? ''), marks), files[file] ?? '«»');
}

export function expectQuiet(code, text, others) {
  assert.equal(said(diagnose(code, { ...others, [MAIN]: text })), '');
}
