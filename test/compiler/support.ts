import assert from 'node:assert/strict';
import { compile } from '../../compiler/compile';

export function compileText(text: string | Uint8Array, file = '/project/pipeline.yaml') {
  return compile(file, () => text);
}

/** A test's pipeline may declare more than it uses, and stub its checks. */
export const SKETCHY = ['unused-input', 'unused-agent', 'cannot-fail', 'futile-retry'];

/** The plan of a pipeline that must have no error, and no other warning. */
export function planOf(text: string | Uint8Array, file?: string) {
  const { plan, diagnostics } = compileText(text, file);
  assert.deepEqual(
    diagnostics.filter(({ severity, code }) => severity !== 'hint' && !SKETCHY.includes(code)),
    [],
  );
  assert.ok(plan);
  return plan;
}

/** Asserts that the diagnostics are exactly those marked «so» in the text: a code and a message each. */
export function expectMarked(marked: string, ...expected: [string, RegExp][]) {
  const text = marked.replace(/[«»]/g, '');
  const { diagnostics, plan } = compileText(text);
  const lines = text.split('\n');
  for (const { line, column, endLine, endColumn } of diagnostics.toReversed()) {
    lines[endLine - 1] =
      `${lines[endLine - 1].slice(0, endColumn - 1)}»${lines[endLine - 1].slice(endColumn - 1)}`;
    lines[line - 1] = `${lines[line - 1].slice(0, column - 1)}«${lines[line - 1].slice(column - 1)}`;
  }
  const said = diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n');
  assert.equal(lines.join('\n'), marked, `${lines.join('\n')}\n${said}`);
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    expected.map(([code]) => code),
    said,
  );
  for (const [index, [, message]] of expected.entries()) assert.match(diagnostics[index].message, message);
  assert.equal(
    plan === null,
    diagnostics.some(({ severity }) => severity === 'error'),
  );
}
