import assert from 'node:assert/strict';
import fc from 'fast-check';
import { CODES } from '../../compiler/codes';
import { load } from '../../compiler/files/load';
import { readRequirements } from '../../compiler/specs/requirements';
import { reviewRequirements } from '../../compiler/specs/review';
import { BUGFIX, KIRO, SPEC_KIT } from './spec-samples';

const listed = (text) => readRequirements(text).map(({ id, text }) => `${id} ${text}`);

function review(content) {
  const { report } = load('requirements.md', () => content);
  reviewRequirements(readRequirements(report.source.text), report);
  return report.diagnostics();
}

describe('reading a requirements file', () => {
  it('reads Kiro', () => {
    assert.deepEqual(listed(KIRO), [
      '1.1 WHEN a coin drops THEN the till SHALL count it',
      '1.2 THE Till SHALL ring within 1.5 seconds of a sale',
      '1.3 THE Till SHALL take: coins; `**/*.note` files',
      '3.1 IF a note is torn, wet, or fake, THE Till SHALL return it',
      '3.2 WHEN 硬貨が入るTHEN レジ SHALL 数える',
    ]);
    const [{ group, title, start, end }] = readRequirements(KIRO);
    assert.deepEqual(
      [group, title, KIRO.slice(start, end)],
      ['1', 'Counting', '**WHEN** a coin drops THEN the till SHALL count it'],
    );
  });

  it('reads Spec Kit', () => {
    assert.deepEqual(
      readRequirements(SPEC_KIT).map(({ id, group, text }) => [id, group, text]),
      [
        ['US1.1', 'US1', 'Given an open till, When I pay, Then it rings'],
        ['US1.2', 'US1', 'Given a shut till, When I pay, Then it opens'],
        ['FR-001', null, 'The till MUST count coins, as FR-002 says.'],
        ['FR-002', null, 'Clerks MUST be able to void a sale when it is wrong'],
        ['SC-001', null, 'A sale takes under 5 seconds'],
      ],
    );
  });

  it('leaves out the defect that a bugfix describes', () =>
    assert.deepEqual(
      readRequirements(BUGFIX).map(({ id, group }) => `${id} of ${group}`),
      ['2.1 of 2', '2.2 of 2', '3.1 of 3'],
    ));

  for (const [shape, text, ...expected] of [
    ['FR headings', '### FR-3 Coins\n1. A SHALL b', '3.1 A SHALL b'],
    ['Japanese headings', '### 要件3: 硬貨\n#### 受け入れ基準\n1. 数えること', '3.1 数えること'],
    [
      'bold headings',
      '**Requirement 2: X**\n\n**Acceptance Criteria:**\n1) A\n\n**Requirement 4**\n1. B',
      '2.1 A',
      '4.1 B',
    ],
    ['underlined headings', 'Requirement 2\n---\n1. A', '2.1 A'],
    [
      'checkboxes',
      '## Requirements\n### 1.2 X\n- **As a** clerk\n\nAcceptance Criteria:\n- [ ] A\n- [x] B',
      '1.2.1 A',
      '1.2.2 B',
    ],
    [
      'bare lines',
      '### Requirement 1\nWHEN a THEN b SHALL\nring\nWHEN c THEN d SHALL e',
      '1.1 WHEN a THEN b SHALL ring',
      '1.2 WHEN c THEN d SHALL e',
    ],
    [
      'no headings',
      'The till shall ring.\nThe till shall open.',
      '1 The till shall ring.',
      '2 The till shall open.',
    ],
    ['one list', '# T\n## Overview\n1. X\n## Requirements\n1. A\n2. B\n## Non-Goals\n1. Y', '1 A', '2 B'],
    ['labels', '## Requirements\n- NFR-1 A\n- **PAY-2:** B\n- SHA-256 is no label', 'NFR-1 A', 'PAY-2 B'],
    [
      'a remark first',
      '### Requirement 1\n- It SHALL b\n\n1. It SHALL a',
      '1.2 It SHALL b',
      '1.1 It SHALL a',
    ],
    [
      'a list beside requirements',
      '## Requirement 1\n1. A\n## Other Requirements\n- B',
      '1.1 A',
      'other.1 B',
    ],
    ['a repeated number', '## Requirement 1\n1. A\n## Requirement 1\n1. B', '1.1 A', '1.1-2 B'],
    [
      'stars that are text',
      '## Requirement 1\n1. *It* SHALL skip src/**/a_b_c and 2 ** 3',
      '1.1 It SHALL skip src/**/a_b_c and 2 ** 3',
    ],
    [
      'a comment mark in code',
      '## Requirement 1\n1. A `<!--`\n2. B <!-- x --> C <!-- y -->',
      '1.1 A `<!--`',
      '1.2 B C',
    ],
    ['a comment before an item', '## Requirement 1\n1. A\n<!-- x --> 2. B', '1.1 A', '1.2 B'],
    [
      'a table',
      '## Requirements\n| ID | Text |\n|---|---|\n| FR-1 | It SHALL ring | high |',
      'FR-1 It SHALL ring',
    ],
    [
      'a quotation',
      '## Requirement 1\n> 1. It SHALL ring\n> 2. It SHALL open',
      '1.1 It SHALL ring',
      '1.2 It SHALL open',
    ],
    [
      'labels with a tag',
      '- **FR-001** (P1): It MUST a\n- **[FR-002]** It MUST b',
      'FR-001 (P1): It MUST a',
      'FR-002 It MUST b',
    ],
    [
      'labels below a story',
      '## Requirements\n1. **User Story:** As a clerk\n   1.1. It SHALL a\n   1.2. It SHALL b',
      '1.1 It SHALL a',
      '1.2 It SHALL b',
    ],
    [
      'items below a title',
      '## Requirement 1\n- **Coins**\n  - It SHALL a\n  - It SHALL b',
      '1.1 It SHALL a',
      '1.2 It SHALL b',
    ],
  ]) {
    it(`reads ${shape}`, () => assert.deepEqual(listed(text), expected));
  }

  it('gives sound ids and no error for any text', () => {
    const pieces = [
      '\n',
      '\n',
      '\r',
      '  ',
      '### Requirement 1',
      '## Acceptance Criteria',
      '1. ',
      '- ',
      '[ ] ',
      '1.1 ',
      'FR-1: ',
      '**',
      '`',
      '```',
      '<!--',
      '-->',
      '|',
      '> ',
      'It shall go',
      'when x ',
      'must ',
      '本',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (parts) => {
        const text = parts.join('');
        const found = readRequirements(text);
        assert.equal(new Set(found.map(({ id }) => id)).size, found.length);
        for (const { id, text: sentence, start, end } of found) {
          assert.match(id, /^[A-Za-z0-9][A-Za-z0-9._-]*$/);
          assert.match(sentence, /^\S(.*\S)?$/);
          assert.ok(start < end && end <= text.length);
        }
        assert.ok(review(text).every(({ code }) => CODES[code].severity !== 'error'));
      }),
      { seed: 6, numRuns: 2000 },
    );
  });
});

describe('reviewing a requirements file', () => {
  it("has nothing against each tool's own style", () =>
    assert.deepEqual([KIRO, SPEC_KIT, BUGFIX].flatMap(review), []));

  it('finds a word through emphasis and wrapping, and fixes it there', () => {
    const found = review('## Requirement 1\n1. **WHEN** it opens,\n   *the till* **MUST** ring properly\n');
    assert.deepEqual(
      found.map(({ code, line, column, endColumn, fix }) => [code, line, column, endColumn, fix?.edits]),
      [
        ['ears-modal', 3, 17, 21, [{ line: 3, column: 17, endLine: 3, endColumn: 21, text: 'SHALL' }]],
        ['ears-vague', 3, 29, 37, undefined],
      ],
    );
  });

  it('offers no fix that would cut through emphasis', () => {
    const fixOf = (text) => review(`## Requirement 1\n1. ${text}\n`)[0].fix?.edits[0].text;
    assert.equal(fixOf('It shall ring\n   when a sale ends'), 'When a sale ends, it shall ring');
    assert.equal(fixOf('It shall ring when a **sale ends**'), undefined);
  });

  it('says once that a file is in another language', () => {
    const [{ message }, ...others] = review('## 要件1\n1. 数えること\n2. 鳴ること\n');
    assert.match(message, /2 of this file's 2 criteria are not in English/);
    assert.deepEqual(others, []);
  });
});
