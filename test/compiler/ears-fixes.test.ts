import assert from 'node:assert/strict';
import fc from 'fast-check';
import { reviewSentence } from '../../compiler/ears/review';
import { applyEdits } from './catalog';
import { work } from './fixtures';
import { compileText, planOf } from './support';

const FIXES = [
  ['The till must ring, and must open', 'The till shall ring, and shall open'],
  ['THE Till SHOULD NOT ring', 'THE Till SHALL NOT ring'],
  ["The till mustn't ring", 'The till shall not ring'],
  [`The till shall say "it's 5\\6" when a sale ends.`, `When a sale ends, the till shall say "it's 5\\6".`],
  ['The till shall beep if a note is torn', 'If a note is torn, then the till shall beep'],
  ['THE Till SHALL ring when a sale ends', 'WHEN a sale ends, THE Till SHALL ring'],
  ['Pawl shall ring when 🔔 is pressed', 'When 🔔 is pressed, Pawl shall ring'],
  [
    'When it rains, while it is open, the roof shall shut',
    'While it is open, when it rains, the roof shall shut',
  ],
  ['Given a cart, when I pay, then it empties', 'While there is a cart, when I pay, it shall empty'],
  [
    'Given the till is open, when a coin drops, then the total is shown.',
    'While the till is open, when a coin drops, the total shall be shown.',
  ],
  ['GIVEN it is open WHEN I pay THEN it SHALL ring', 'WHILE it is open WHEN I pay THEN it SHALL ring'],
  ['tests pass', 'The tests shall pass'],
  ['the build succeeds', 'The build shall succeed'],
  ['All links are valid', 'All links shall be valid'],
  ['The page does not leak keys', 'The page shall not leak keys'],
  ['WHEN a job fails THEN the queue retries it', 'WHEN a job fails THEN the queue SHALL retry it'],
];

const block = (scalar) => work('gate:', `  - require: ${scalar}`, '    run: make');
const wrapped = (text) => text.replace(/(\S+ \S+) /g, '$1\n          ');
const single = (text) => `'${text.replaceAll("'", "''")}'`;
const STYLES = {
  plain: block,
  'plain and wrapped': (text) => block(wrapped(text)),
  'with an anchor and a comment': (text) => block(`&s ${text}\n        # [why], not how`),
  single: (text) => block(wrapped(single(text))),
  double: (text) => block(wrapped(JSON.stringify(text))),
  escaped: (text) => block(JSON.stringify(text).replaceAll('s', '\\x73')),
  folded: (text) => block(`>- # note\n          ${wrapped(text)}`),
  literal: (text) => block(`|\n          ${wrapped(text)}`),
  flow: (text) => work(`gate: [{ require: ${text.includes(',') ? single(text) : text} , run: make }]`),
  crlf: (text) => block(`>\n          ${wrapped(text)}`).replaceAll('\n', '\r\n'),
};

describe('the findings of a sentence', () => {
  for (const [written, fixed] of FIXES) {
    it(`fix "${written}" in every style of scalar`, () => {
      for (const [name, style] of Object.entries(STYLES)) {
        const [{ fix }] = compileText(style(written)).diagnostics;
        const [{ text }] = planOf(applyEdits(style(written), fix.edits)).stages[0].gate;
        assert.equal(text.replace(/\s+/g, ' ').trim(), fixed, name);
      }
    });
  }

  for (const text of [
    'The till may ring',
    'The till shall only ring when a sale ends',
    'The till shall lock and ring when a sale ends',
    'Given I paid, when I leave, then it rings',
    'The build logs show errors',
    'The error logs',
    'The till saves the sale and frobs it',
    'Files that changed are listed',
    'no lint errors',
    'Coverage reports in HTML',
    'Include a key for signed reports',
    'It yields events and the run is over',
    'The job either succeeds or fails',
    'Given a plugin times out, when I ask, then it stops',
    'The till shall ring when a sale ends without delay',
  ]) {
    it(`leave "${text}" to the writer`, () =>
      assert.deepEqual(
        reviewSentence(text).map(({ fix }) => fix),
        [undefined],
      ));
  }

  it('stay inside the sentence, with edits that are in order and apart', () => {
    const words =
      'When while IF where Given then THEN the it a shall must is pass tests not and , . : ( ) " ` 本 🔔';
    const sentences = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 14, size: 'max' });
    fc.assert(
      fc.property(sentences, (parts) => {
        const text = parts.join(' ');
        for (const { start, end, fix } of reviewSentence(text)) {
          for (const spans of [[{ start, end }], fix?.edits ?? []]) {
            const offsets = [0, ...spans.flatMap((span) => [span.start, span.end]), text.length];
            assert.deepEqual(
              offsets,
              offsets.toSorted((a, b) => a - b),
            );
          }
        }
      }),
      { seed: 6, numRuns: 3000 },
    );
  });
});
