// The examples, as other editors, formatters and web pages would leave them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { compile } from '../../compiler/compile';
import { work } from './fixtures';
import { EXAMPLES } from './samples';
import { compileText, expectMarked, planOf } from './support';

const restyled = (options) => (text) => stringify(parse(text), options);
const FORMS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'trailing spaces': (text) =>
    restyled({
      blockQuote: false,
      lineWidth: 0,
      defaultStringType: 'QUOTE_DOUBLE',
      doubleQuotedAsJSON: true,
    })(text).replaceAll('\n', ' \t\n'),
  'single quotes': restyled({ defaultStringType: 'QUOTE_SINGLE' }),
  'folded double quotes': restyled({ defaultStringType: 'QUOTE_DOUBLE', lineWidth: 40 }),
  'flow style': restyled({ collectionStyle: 'flow' }),
  'other indents': restyled({ indent: 4, indentSeq: false }),
  JSON: (text) => JSON.stringify(parse(text), null, '\t'),
};

describe('a pipeline that is saved another way', () => {
  for (const [form, rewrite] of Object.entries(FORMS)) {
    it(`gives the same plan with ${form}`, () => {
      for (const { file, text } of EXAMPLES) {
        const { plan } = compile(file, readFileSync);
        const other = compile(file, (path) => (path === file ? rewrite(text) : readFileSync(path)));
        assert.ok(plan, file);
        assert.deepEqual(other.plan, plan, `${file}: ${other.diagnostics[0]?.message}`);
      }
    });
  }

  it('is refused, with the fix, in UTF-16 that has no byte-order mark', () => {
    for (const bytes of [Buffer.from(work(), 'utf16le'), Buffer.from(work(), 'utf16le').swap16()]) {
      const [only, ...rest] = compileText(bytes).diagnostics;
      assert.deepEqual([only.code, rest], ['encoding', []]);
      assert.match(only.message, /byte-order mark\. Save the file as UTF-8/);
    }
  });

  it('may hold a replacement character of its own', () => {
    assert.equal(planOf(Buffer.from(`name: a\ufffd\n${work()}`)).name, 'a\ufffd');
  });

  it('names a no-break space that stands for a space', () => {
    for (const marked of [
      `«name:\u00a0»a\n${work()}`,
      'stages:\n  - «id:\u00a0»a\n    run: make\n',
      'stages:\n  «-\u00a0»id: a\n',
      `${work()}«\u00a0\u00a0\u00a0\u00a0cwd: a»\n`,
    ])
      expectMarked(marked, ['yaml-syntax', /no-break/]);
    assert.equal(
      planOf(`name: Note:\u00a0a\n${work('ask: |', '  a:\u00a0b').replace('    run: make\n', '')}`).name,
      'Note:\u00a0a',
    );
  });

  it('names the fence of a code block', () => {
    const { diagnostics } = compileText(`\`\`\`yaml\n${work()}\`\`\`\n`);
    assert.deepEqual(
      diagnostics.map(({ line, message }) => [line, /fence/.test(message)]),
      [[1, true]],
    );
  });
});
