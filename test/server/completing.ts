// Completion at the `$0` of a small text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { compile } from '../../compiler/compile';
import { folder } from '../support/scratch';
import { RICH, startServer } from './in-process';

/** A snippet as an editor expands it, with its examples left in. */
function expand(snippet, indent) {
  const unescaped = (text) => text.replace(/\\([$}\\])/g, '$1');
  return snippet
    .replace(/\\[$}\\]|\$\{\d:((?:[^\\}$]|\\.)*)\}|\$\d|\$/g, (all, example) => {
      assert.notEqual(all, '$', `A "$" is not escaped in ${snippet}`);
      return unescaped(all.startsWith('\\') ? all : (example ?? ''));
    })
    .replaceAll('\n', `\n${indent}`);
}

export function completing(marked, { files = {}, name = 'pipeline.yaml', client = RICH, trigger } = {}) {
  const scratch = folder(files);
  const server = startServer(scratch, client);
  const text = marked.replace('$0', '');
  const uri = server.open(name, text);
  const document = TextDocument.create(uri, 'yaml', 1, text);
  const position = document.positionAt(marked.indexOf('$0'));
  const context = { triggerKind: trigger ? 2 : 1, triggerCharacter: trigger };
  const answer = server.ask('textDocument/completion', { textDocument: { uri }, position, context });
  server.stop();
  const items = answer?.items ?? [];
  const labels = items.map(({ label }) => label);
  const item = (label) => items[labels.indexOf(label)] ?? assert.fail(`"${label}" is not among ${labels}`);
  const take = (label) => {
    const { textEdit, insertTextFormat } = item(label);
    const [indent] = /^ */.exec(text.split('\n')[position.line]);
    const newText = insertTextFormat === 2 ? expand(textEdit.newText, indent) : textEdit.newText;
    return TextDocument.applyEdits(document, [{ ...textEdit, newText }]);
  };
  /** What the compiler says against the text once that is taken. */
  const faults = (label) => {
    scratch.write({ [name]: take(label) });
    const { diagnostics } = compile(scratch.path('pipeline.yaml'), readFileSync);
    return diagnostics.filter(({ code }) => code !== 'unused-agent').map(({ message }) => message);
  };
  return { answer, items, labels, item, take, faults };
}

export function offers(marked, expected, options) {
  assert.deepEqual(completing(marked, options).labels, expected, marked);
}

export function offersAmong(marked, present, absent = [], options = {}) {
  const { labels } = completing(marked, options);
  const found = [...present, ...absent].filter((label) => labels.includes(label));
  assert.deepEqual(found, present, marked);
}
