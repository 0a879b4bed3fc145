import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import fc from 'fast-check';
import { block, code, row, text } from '../../cli/report/markdown-text';
import { markup } from '../../cli/report/markup';
import { oneLine } from '../../cli/report/wording';
import { plainProject, project } from '../support/project';
import { junitResults, parseXml, reportAs, shownText, tokensOf } from './support';

const MARKUP = '<img src=x> </pre> ]]> [a](b) *c* | `d` &amp; "e" @team #12 www.example.com ##[error]';
const FOREIGN = /^(html_|link_|image|em_|s_|hr|blockquote|ordered)/;

describe("a report's formats", () => {
  describe('with markup in a name, a sentence, an item, a comment and a log', () => {
    const made = {};
    before(async () => {
      const p = project(
        JSON.stringify({
          name: `name ${MARKUP}`,
          secrets: ['TOKEN'],
          stages: [
            {
              id: 'look',
              name: `stage ${MARKUP}`,
              gate: [{ require: `The page shall show ${MARKUP}`, approve: true }],
            },
            {
              id: 'each',
              'for-each': [`item ${MARKUP}`],
              run: 'echo "$TOKEN"',
              gate: [{ id: 'log', run: 'cat log; echo "token $TOKEN"; exit 1' }],
            },
          ],
        }),
        { log: `\`\`\`\n::error::x\nlog ${MARKUP}\n\x1b[31mred\x1b[0m \x01\x0b\uffff\u202e\n` },
      );
      p.env.TOKEN = 'hunter2-hunter2';
      await p.json(3, 'run');
      await p.json(1, 'approve', '--by', `by ${MARKUP}`, '-m', `comment ${MARKUP}\n\n# hunter2-hunter2`);
      for (const format of ['markdown', 'junit', 'html']) made[format] = await reportAs(p, format);
      made.json = (await p.pawl('report', '--json')).stdout;
    });
    const showsAll = (shown) => {
      for (const place of ['name', 'show', 'by', 'comment', 'log'])
        assert.ok(shown.includes(`${place} ${MARKUP.replace(' ##[error]', '')}`), place);
    };

    it('keep it as text in Markdown', () => {
      const tokens = tokensOf(made.markdown);
      assert.deepEqual(
        tokens.filter(({ type }) => FOREIGN.test(type)),
        [],
      );
      assert.doesNotMatch(shownText(tokens.filter(({ type }) => type === 'text')), /@|#\d|www\./);
      showsAll(shownText(tokens));
    });

    it('keep it as text in JUnit', () => {
      const flat = (element) => [element, ...element.children.flatMap(flat)];
      const elements = flat(parseXml(made.junit));
      assert.deepEqual([...new Set(elements.map(({ tag }) => tag))].sort(), [
        'failure',
        'skipped',
        'system-out',
        'testcase',
        'testsuite',
        'testsuites',
      ]);
      showsAll(elements.map(({ name, text }) => `${name} ${text}`).join());
    });

    it('keep it as text in HTML, on a page that may load nothing', () => {
      const { html } = made;
      assert.doesNotMatch(html, /<(img|script|link|a)\b| style=/);
      assert.equal(html.split('</pre>').length, html.split('<pre>').length);
      showsAll(html.replace(/&#(\d+);/g, (_, number) => String.fromCharCode(number)));
      const style = hash('sha256', /<style>(.*)<\/style>/s.exec(html)[1], 'base64');
      assert.ok(html.includes(`content="default-src 'none'; style-src 'sha256-${style}';`));
    });

    it('show no secret, and nothing that a terminal or a CI runner obeys', () => {
      for (const [format, whole] of Object.entries(made)) {
        assert.match(whole, /token \*\*\*/, format);
        assert.doesNotMatch(whole, /hunter2|##\[|^\s*::|(?![\t\n])[\p{Cc}\u202e]/mu, format);
      }
    });
  });

  it('keep any text as text', () => {
    const pieces = [
      ...'\\`*_[]()<>&~#!|@:$-+=.,;/"\' \n\x00\uffff\ud800a1',
      '```',
      '1. ',
      'www.',
      'a.com',
      'http://',
      '&lt;',
    ];
    const anyText = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
    const bare = (shown) => shown.replaceAll(' ', '');
    fc.assert(
      fc.property(anyText, (source) => {
        const inTable = (cell) => `|a|\n|-|\n${row([cell])}`;
        for (const [lead, written] of [
          ['', text(source)],
          ['', code(source)],
          ['a', inTable(text(source))],
          ['a', inTable(code(source))],
        ]) {
          const tokens = tokensOf(written);
          for (const { type } of tokens)
            assert.match(type, /^(text|code_inline|(paragraph|table|thead|tbody|tr|th|td)_.*)$/);
          assert.equal(bare(shownText(tokens)), bare(lead + oneLine(source)));
        }
        assert.deepEqual(
          tokensOf(block(source, 5)).map(({ type }) => type),
          ['fence'],
        );
        assert.deepEqual(parseXml(markup`<a b="${source}">${source}</a>`.source).children, []);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('tell failures, errors and what never ran apart in JUnit', async () => {
    const p = plainProject(`
stages:
  - { id: work, on-fail: continue, run: echo broken; exit 3, gate: [{ id: later, run: ls }] }
  - { id: gate, on-fail: continue, gate: [{ id: good, run: ls }, { id: bad, run: ls nothing }] }
  - { id: fault, gate: [{ id: sum, expect: "int(run.id) > 0" }] }
  - { id: after, run: ls }
`);
    await p.json(1, 'run', '--id', 'word');
    const xml = await reportAs(p, 'junit');
    assert.deepEqual(Object.entries(junitResults(xml)).slice(1), [
      ['work > The stage', 'failure'],
      ['work > later: ls', 'skipped'],
      ['gate > good: ls', 'passed'],
      ['gate > bad: ls nothing', 'failure'],
      ['fault > sum: int(run.id) > 0', 'error'],
      ['after > The stage', 'skipped'],
    ]);
    assert.equal(parseXml(xml).children[1].children[0].children[0].text, 'broken');
  });

  it('fail in JUnit when the run failed with no stage to blame', async () => {
    const p = plainProject('name: slow\nbudget: { time: 200ms }\nstages: [{ id: long, run: hold here }]');
    await p.json(1, 'run');
    assert.equal(junitResults(await reportAs(p, 'junit'))['slow > The run'], 'failure');
  });

  it('fit a comment on GitHub for 1,000 instances and 400 requirements, and keep the worst', async () => {
    const long = 'é'.repeat(300);
    const numbers = (length) => [...Array(length).keys()];
    const p = plainProject(
      JSON.stringify({
        stages: [
          {
            id: 'many',
            gate: numbers(400).map((n) => ({
              require: `The part ${n} shall be ${long}.`,
              expect: "run.id != ''",
            })),
          },
          {
            id: 'each',
            'on-fail': 'continue',
            'for-each': numbers(1000),
            gate: [{ require: 'The item shall be small.', expect: 'item < 500' }],
          },
        ],
      }),
    );
    await p.json(0, 'run');
    const markdown = await reportAs(p, 'markdown');
    assert.ok(Buffer.byteLength(markdown) < 65_536);
    assert.match(markdown, /went on past 500 failed stages/);
    assert.match(markdown, /\| The item shall be small\. \| ❌ failed/);
    assert.match(markdown, /`each\[500\]` and 499 others/);
    assert.match(markdown, /and 490 more failures.*and \d+ more requirements/s);
    assert.ok((await reportAs(p, 'html')).length < 1_000_000);
  });
});
