import assert from 'node:assert/strict';
import { KIRO, SPEC_KIT } from '../compiler/spec-samples';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';
import { DOOR } from '../support/spec';

const WEAK = `### Requirement 2: Paper

1. WHERE a printer is fitted, WHILE it has paper, WHEN a sale ends, THE Till SHALL print.
2. THE Till must ring \x1b[2J
`;

describe('pawl requirements', () => {
  it('lists the criteria, and then the findings', async () => {
    const { code, stdout } = await pawl(folder({ 'r.md': WEAK }), 'requirements', 'r.md');
    assert.equal(code, 0);
    assert.match(stdout, /^2 {2}Paper\n {2}2\.1 {2}complex +WHERE a printer/);
    assert.match(stdout, /2\.2 {2}ubiquitous {2}THE Till must ring \\u001b/);
    assert.match(stdout, /r\.md:4:13: warning: "must"/);
    assert.match(stdout, /r\.md has 2 criteria, with 1 warning\.\n$/);
  });

  it('gives each clause as JSON', async () => {
    const { json } = await pawl(folder({ 'r.md': WEAK }), 'requirements', 'r.md', '--json');
    const { text, ...clauses } = json.criteria[0];
    assert.ok(WEAK.includes(`1. ${text}\n`));
    assert.deepEqual(clauses, {
      id: '2.1',
      group: '2',
      file: 'r.md',
      line: 3,
      pattern: 'complex',
      scope: null,
      where: ['a printer is fitted'],
      while: ['it has paper'],
      trigger: 'a sale ends',
      system: 'THE Till',
      response: 'print',
    });
    assert.deepEqual(
      json.diagnostics.map(({ file, line, code }) => [file, line, code]),
      [['r.md', 4, 'ears-modal']],
    );
  });

  it('lists a folder file by file, with a long id over its sentence', async () => {
    const { stdout } = await pawl(folder({ 'change/specs/door/spec.md': DOOR }), 'requirements', 'change');
    assert.match(stdout, /^change.specs.door.spec\.md: 3 criteria\n/);
    assert.match(stdout, /\n {2}door\.opening\.a-guest-rings\n {4}scenario +A guest rings; WHEN/);
  });

  it('reads a file however it was saved', async () => {
    const text = KIRO + SPEC_KIT;
    const files = {
      'clean.md': text,
      'crlf.md': text.replaceAll('\n', '\r\n'),
      'cr.md': text.replaceAll('\n', '\r'),
      'bom.md': `\ufeff${text}`,
      'le.md': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'be.md': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
      'spaces.md': text.replaceAll('\n', ' \t \n'),
      'nbsp.md': text.replace(/(?<=Requirement|Acceptance|User|SHALL|\.) /g, '\u00a0'),
    };
    const scratch = folder(files);
    const [clean, ...others] = await Promise.all(
      Object.keys(files).map((name) => pawl(scratch, 'requirements', name, '--json')),
    );
    assert.equal(clean.json.criteria.length, 10);
    const read = ({ json }) => JSON.stringify(json, (key, value) => (key === 'file' ? undefined : value));
    for (const other of others) assert.deepEqual(read(other), read(clean));
  });

  for (const [file, code, cause] of [
    ['gone.md', 'unreadable-file', /no such file/],
    ['spec', 'unreadable-file', /folder has no requirements\.md/],
    ['prd.json', 'unreadable-file', /not valid JSON/],
    ['empty.md', 'no-criteria', /is empty/],
    ['notes.md', 'no-criteria', /has no criteria.*not read at notes\.md:3/s],
    ['latin.md', 'encoding', /latin\.md:2: .*UTF-8/],
  ]) {
    it(`refuses ${file} with the cause`, async () => {
      const scratch = folder({
        'spec/notes.txt': SPEC_KIT,
        'prd.json': '{ "userStories": [',
        'empty.md': '\n',
        'notes.md': '## Plan\n\n- The till must count\n',
        'latin.md': Buffer.from('## Requirement 1\n1. The café shall open', 'latin1'),
      });
      const result = await pawl(scratch, 'requirements', file, '--json');
      assert.deepEqual([result.code, result.json.error.code], [2, code]);
      assert.match(result.stderr, cause);
    });
  }
});
