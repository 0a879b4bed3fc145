// Whatever the quick reader takes, the library must read as the same tree, with nothing to report.
import assert from 'node:assert/strict';
import { Source } from '../../compiler/files/source';
import { Report } from '../../compiler/reporting/report';
import { parse } from '../../compiler/yaml/parse';
import { readQuickly } from '../../compiler/yaml/quick';
import { readThoroughly } from '../../compiler/yaml/thorough';
import { EXAMPLES } from './samples';

const SEED = Number(process.env.PAWL_TEST_SEED ?? 1);
const TEXTS = Number(process.env.PAWL_TEST_CASES ?? 3000);

const VALUES = [
  ...['a', 'npm test', '-x', '--', 'a:b', 'a#b', 'a - b', "it's", 'é 😀', '~', '1.0', '<<', '...', 'a?'],
  ...[
    '""',
    "''",
    '"a: #b"',
    '"\\n\\t\\"\\\\"',
    "'\\ \" ]'",
    '[]',
    '{}',
    '[a, b c]',
    '[ "a",[b] ]',
    '{ a: b, c: [d] }',
  ],
];
const NOISE = [
  ...' \n\t\r:-#,[]{}"\'|>&*!?%@`\\\0\u00a0\u0085\u2028\ufeff',
  ...[
    '  ',
    ': ',
    '- ',
    ' #',
    '\n\n',
    '\n  ',
    '\n# c\n',
    '\n   # c',
    '---',
    '\n---\n',
    '\n...\n',
    '|+',
    '|2',
    "''",
    'k: ',
  ],
  ...['${{ a }}', '<<: ', '\\u0000', '```', '\n- ', ':\n', '\n      \n'],
];

function generator(seed) {
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  const pick = (list) => list[below(list.length)];
  const pad = (width) => ' '.repeat(width);
  const some = (make) => Array.from({ length: 1 + below(3) }, (_, i) => make(i)).join('');
  const ending = () => pick(['\n', '\n', '\n', ' \n', ' # c \n', '\n\n', `\n${pad(below(4))}\n`]);
  const remark = (indent) => (below(8) ? '' : `${pad(below(indent + 2))}# c\n`);

  function value(indent) {
    if (below(6)) return pick(VALUES) + ending();
    const inner = pad(indent + 1 + below(2));
    const row = () => inner + pick([...VALUES, '# c', ' b', 'b ', 'k: v']) + pick(['\n', '\n', '\n', '\n\n']);
    return `${pick(['|', '|-', '>', '>-'])}\n${some(row)}`;
  }

  const mapping = (indent, depth, lead = pad(indent)) =>
    some((i) => {
      const key = `${i === 0 ? lead : remark(indent) + pad(indent)}k${i}:`;
      const kind = depth > 2 ? 9 : below(10);
      if (kind < 2) return key + ending() + remark(indent) + mapping(indent + 1 + below(3), depth + 1);
      if (kind < 4) return key + ending() + list(indent + below(3), depth + 1);
      return kind === 4 ? key + ending() : `${key} ${value(indent)}`;
    });

  const list = (indent, depth) =>
    some(() => {
      const lead = `${pad(indent)}-${pad(1 + below(2))}`;
      return remark(indent) + (below(2) ? lead + value(indent) : mapping(lead.length, depth + 1, lead));
    });

  return () => {
    let text = below(20)
      ? pick(['', '', '---\n', '# c\n']) + pick([mapping, mapping, list])(pick([0, 0, 1]), 0)
      : pick(EXAMPLES).text;
    for (let edits = below(4); edits > 0; edits--) {
      const at = below(text.length + 1);
      text = text.slice(0, at) + (below(4) ? pick(NOISE) : '') + text.slice(at + below(3));
    }
    if (below(5) === 0) text = text.trimEnd();
    return below(5) ? text : text.replaceAll('\n', '\r\n');
  };
}

/** A map's order counts, which a deep comparison would pass over. */
const spelled = (tree) => JSON.stringify(tree, (_, value) => (value instanceof Map ? [...value] : value), 1);

function isTaken(text) {
  const quick = readQuickly(text);
  if (!quick) return false;
  const report = new Report(new Source('pipeline.yaml', text));
  const { root, sound } = readThoroughly(report);
  assert.deepEqual(
    { text, sound: true, diagnostics: [], layout: quick.layout, root: spelled(quick.root) },
    { text, sound, diagnostics: report.diagnostics(), layout: parse(text).layout, root: spelled(root) },
    JSON.stringify(text),
  );
  return true;
}

describe('the quick reader of YAML', () => {
  it('agrees with the library on every text that it takes', () => {
    const taken = Array.from({ length: TEXTS }, generator(SEED)).filter(isTaken).length;
    assert.ok(taken > TEXTS / 5 && taken < TEXTS * 0.8, `It took ${taken} of ${TEXTS}.`);
  });

  it('takes the examples that have no anchor, with either line ending', () => {
    const texts = EXAMPLES.filter(({ text }) => !/ &\w/.test(text)).flatMap(({ text }) => [
      text,
      text.replaceAll('\n', '\r\n'),
    ]);
    assert.deepEqual(
      texts.filter((text) => !isTaken(text)),
      [],
    );
  });
});
