import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { compile } from '../../compiler/compile';
import { measure, NO_SIZE } from '../../compiler/files/expanded-size';
import { Source } from '../../compiler/files/source';
import { Report } from '../../compiler/reporting/report';
import { sizeOfJson } from '../../compiler/values/json-size';
import { readYaml } from '../../compiler/yaml/read';
import { sketchYaml } from '../../compiler/yaml/sketch';
import { compileText } from './support';

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
const list = (count) => `[${'a,'.repeat(count)}]`;

describe('a pipeline that is over a limit', () => {
  for (const [title, text, limit] of [
    ['size', () => '#'.repeat(4 * 2 ** 20 + 1), /4 MiB/],
    ['block lists', () => '- '.repeat(10_000), /64 levels/],
    ['block mappings', () => times(1000, (i) => `${' '.repeat(i)}a:\n`), /64 levels/],
    ['explicit keys', () => '? '.repeat(10_000), /64 levels/],
    ['flow lists', () => '['.repeat(100_000) + ']'.repeat(100_000), /64 levels/],
    ['flow mappings', () => '{a: '.repeat(10_000) + '}'.repeat(10_000), /64 levels/],
    [
      'nested aliases',
      () => `x-0: &a0 []\n${times(70, (i) => `x-${i + 1}: &a${i + 1} [*a${i}]\n`)}`,
      /64 levels/,
    ],
    [
      'an alias bomb',
      () => `x-0: &a0 []\n${times(40, (i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n`)}`,
      /1,000,000 nodes/,
    ],
    ['nodes as written', () => `x-a: ${list(1_000_001)}`, /1,000,000 nodes/],
    ['nodes in a block list', () => '- - a\r\n'.repeat(500_000), /1,000,000 nodes/],
    ['nodes in a mapping', () => 'a: b\n'.repeat(500_000), /1,000,000 nodes/],
    ['nodes as written, and their aliases', () => `x-a: &a ${list(600_000)}\nx-b: *a`, /1,000,000 nodes/],
    [
      'what stages inherit',
      () => `x-a: ${list(40_000)}\nenv:\n${times(500, (i) => `  K${i}: v\n`)}stages: ${list(1000)}`,
      /1,000,000 nodes/,
    ],
    ['stages', () => `stages:\n${'- {}\n'.repeat(10_001)}`, /10,000 stages/],
    ['instances', () => `stages: [{ id: a, run: make, for-each: ${list(100_001)} }]`, /100,000 instances/],
  ]) {
    it(`gets one message, for ${title}`, () => {
      const { plan, diagnostics } = compileText(text());
      assert.deepEqual([plan, diagnostics.map(({ code }) => code)], [null, ['limit']]);
      assert.match(diagnostics[0].message, limit);
    });
  }

  it('is refused before it is parsed when long files add up', () => {
    const read = (path) => `x-a: ${list(400_000)}\nstages: [{ id: a, uses: a${path} }]`;
    const { diagnostics, model } = compile('a.yaml', read);
    assert.deepEqual(diagnostics.map(({ file, code }) => `${file} ${code}`).sort(), [
      'a.yaml bad-uses',
      'aa.yaml bad-uses',
      'aaa.yaml limit',
    ]);
    assert.ok(model.files.every(({ root }) => root === undefined));
  });

  it('is refused when the files that it uses multiply', () => {
    const read = (path) =>
      `stages:\n${times(9, (i) => `- { id: s${i}, ${path.length > 20 ? 'run' : 'uses'}: a${path} }\n`)}`;
    assert.ok(compile('a.yaml', read).diagnostics.some(({ message }) => /10,000 stages/.test(message)));
  });
});

describe('the size of JSON', () => {
  it('is its depth, and no more than its characters as they would be saved', () => {
    const depthOf = (value) =>
      value && typeof value === 'object' ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const { characters, depth } = sizeOfJson(JSON.stringify(value, null, 2));
        assert.ok(depth === depthOf(value) && characters <= JSON.stringify(value).length);
      }),
      { seed: 1 },
    );
    assert.deepEqual(sizeOfJson('[ "\\u00e9\\"[ " ]'), { characters: 8, depth: 1 });
  });
});

describe('the sketch made before parsing', () => {
  const reportOn = (text) => new Report(new Source('pipeline.yaml', text));
  const sketch = (text) => sketchYaml(reportOn(text), 1_000_000);

  function findExceededLimit(text) {
    const report = reportOn(text);
    const root = sketchYaml(report, 1_000_000);
    if (root) measure(root, report, { sizeOf: () => NO_SIZE, weightOf: () => 0 });
    return report.diagnostics()[0];
  }

  /** Of a block scalar, only the words. */
  function contentOf(node) {
    if (node.kind === 'list') return node.items.map(contentOf);
    if (node.kind === 'mapping')
      return [...node.entries].map(([, { key, value }]) => [key, value].map(contentOf));
    return node.style === 'block' ? node.text.replace(/\s/g, '') : node.text;
  }

  /** Says whether the text is one that the parser takes. */
  function assertAsParsed(text) {
    const [report, rough] = [reportOn(text), sketch(text)];
    const { root } = readYaml(report, () => {});
    if (report.failed) return false;
    assert.deepEqual(contentOf(rough), contentOf(root), text);
    assert.ok(rough.weight <= root.weight && rough.height === root.height, text);
    return true;
  }

  it('agrees with the parser on every YAML file of the examples and tests', () => {
    const files = ['examples', 'test', '.github'].flatMap((folder) =>
      readdirSync(join(__dirname, '../..', folder), { recursive: true })
        .filter((name) => /\.ya?ml$/.test(name) && !name.includes('node_modules'))
        .map((name) => join(__dirname, '../..', folder, name)),
    );
    assert.ok(files.filter((file) => assertAsParsed(readFileSync(file, 'utf8'))).length > 20);
  });

  it('agrees with the parser on any text that the parser takes, and ends on any other', () => {
    const token = fc.constantFrom(
      ...[
        '- ',
        'k: ',
        'j:',
        '? ',
        ': ',
        '<<: ',
        'a',
        'b c',
        '"q"',
        '"\\n"',
        "'s''t'",
        '"',
        '&x ',
        '*x',
        '!!str ',
      ],
      ...[
        '[',
        ']',
        '{',
        '}',
        ',',
        ' #c',
        '|',
        '>-',
        '|1',
        ' ',
        '\t',
        '\n',
        '\n',
        '\n ',
        '\n  ',
        '\r\n',
        '---\n',
      ],
    );
    const texts = fc.sample(fc.array(token, { minLength: 1, maxLength: 12 }), { seed: 1, numRuns: 5000 });
    assert.ok(texts.filter((tokens) => assertAsParsed(tokens.join(''))).length > 500);
  });

  it('takes brackets and quotes that are never closed for no nesting, and counts on past them', () => {
    assert.ok(sketch(times(200, (i) => `k${i}: [{ "a\n`)));
    assert.ok(sketch('&a\n'.repeat(100_000)));
    assert.match(findExceededLimit(`a: "\nb: [\nstages:\n${block(10_001, '')}`).message, /10,000 stages/);
  });

  const block = (count, lead) => `${lead}- a\n`.repeat(count);

  it('finds stages in groups, in either style', () => {
    const inBlocks = (last) =>
      `"stages":\n- id: a\n  run: |\n    x\n  stages:\n${block(4999, '  ')}${block(last, '')}`;
    assert.equal(findExceededLimit(inBlocks(5000)), undefined);
    assert.match(findExceededLimit(inBlocks(5001)).message, /10,000 stages/);
    assert.match(
      findExceededLimit(`{ stages: [{ id: a, stages: ${list(5000)} }, ${'a,'.repeat(5000)}] }`).message,
      /10,000 stages/,
    );
  });

  it('counts nothing in text that looks like YAML, in any style of scalar', () => {
    const text = fc
      .array(fc.constantFrom('- a', 'k: v', '\n', ' ', '[a, b]', '-', '#'), { maxLength: 40 })
      .map((parts) => parts.join(''));
    const style = fc.record({
      defaultStringType: fc.constantFrom(
        'PLAIN',
        'BLOCK_LITERAL',
        'BLOCK_FOLDED',
        'QUOTE_DOUBLE',
        'QUOTE_SINGLE',
      ),
      indentSeq: fc.boolean(),
      defaultKeyType: fc.constant('PLAIN'),
    });
    fc.assert(
      fc.property(fc.array(text, { minLength: 20, maxLength: 20 }), style, (texts, options) => {
        const start = stringify({ stages: texts }, { ...options, lineWidth: 20 });
        const full = start + block(10_000 - texts.length, options.indentSeq ? '  ' : '');
        assert.equal(findExceededLimit(full), undefined);
        assert.match(
          findExceededLimit(full + block(1, options.indentSeq ? '  ' : '')).message,
          /10,000 stages/,
        );
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('takes no other list for stages or instances', () => {
    for (const text of [
      `x-a:\n  stages:\n${block(10_001, '  ')}`,
      `stages:\n- with: { stages: ${list(10_001)} }\n`,
      `stages:\n- id: a\n  protect:\n${block(10_001, '  ')}`,
      `stages:\n- run: |\n${block(10_001, '    ')}`,
      `stages:\n- for-each: [${list(100_001)}]\n`,
      `stages:\n- for-each:\n  - - a\n${block(100_001, '    ')}`,
    ])
      assert.equal(findExceededLimit(text), undefined, text.slice(0, 40));
  });
});
