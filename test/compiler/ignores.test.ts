import assert from 'node:assert/strict';
import { load } from '../../compiler/files/load';
import { reportBadIgnores } from '../../compiler/reporting/bad-ignores';
import { work } from './fixtures';
import { compileText } from './support';

const VAGUE = 'The page shall load properly.';
const IGNORE = '# pawl-ignore: ears-vague';
const criterion = (...lines) => work('gate:', '  - run: make', ...lines.map((line) => `    ${line}`));
const codes = (text) => compileText(text).diagnostics.map(({ code }) => code);

describe('a comment that silences a warning', () => {
  for (const [title, lines, left] of [
    ['ends its line', [`require: ${VAGUE} ${IGNORE}`], []],
    ['stands above it', [IGNORE, `require: ${VAGUE}`], []],
    ['may give a reason', [`require: The page shall load properly ${IGNORE} as the contract has it.`], []],
    ['may follow another', [`require: ${VAGUE} # agreed ${IGNORE}`], []],
    ['reaches past other comments', [IGNORE, '# Agreed.', `require: ${VAGUE}`], []],
    ['may name two', [`require: The page must load properly. ${IGNORE}, ears-modal`], []],
    ['leaves other codes', [`require: The page must load properly. ${IGNORE}`], ['ears-modal']],
    ['covers a block from its header', [`require: > ${IGNORE}`, '  The page shall', '  load properly.'], []],
    ['covers a block from above', [IGNORE, 'require: >', '  The page shall', '  load properly.'], []],
    ['covers folded text from its end', ['require: The page shall properly', `  load. ${IGNORE}`], []],
    ['is text inside quotes', [`require: "${VAGUE} # pawl-ignore: x"`], ['ears-vague']],
    ['is text inside a block', ['require: |', `  ${VAGUE} # pawl-ignore: x`], ['ears-vague']],
    ['does not reach the next line', [`id: x ${IGNORE}`, `require: ${VAGUE}`], ['bad-ignore', 'ears-vague']],
    ['does not reach over a gap', [IGNORE, '', `require: ${VAGUE}`], ['bad-ignore', 'ears-vague']],
    ['goes with a line that is commented out', [`# id: x ${IGNORE}`, `require: ${VAGUE}`], ['ears-vague']],
    ['never silences an error', ['require: ok # pawl-ignore: ears-syntax'], ['ears-syntax', 'bad-ignore']],
    ['is not idle while an error hides its warning', [`requier: ${VAGUE} ${IGNORE}`], ['unknown-key']],
    ['may be for shellcheck', ['require: The page shall load. # pawl-ignore: shellcheck'], []],
  ]) {
    it(title, () => {
      for (const ending of ['\n', '\r\n', ' \n'])
        assert.deepEqual(codes(criterion(...lines).replaceAll('\n', ending)), left);
    });
  }

  it('is removed by its fix when idle, with its line if it is alone', () => {
    const edits = (...lines) => compileText(work(...lines)).diagnostics[0].fix.edits;
    assert.deepEqual(edits(IGNORE, 'name: a'), [{ line: 4, column: 1, endLine: 5, endColumn: 1, text: '' }]);
    assert.deepEqual(edits(`name: a ${IGNORE}`), [
      { line: 4, column: 12, endLine: 4, endColumn: 38, text: '' },
    ]);
  });

  it('works in Markdown, outside code', () => {
    const comment = '<!-- pawl-ignore: ears-vague -->';
    const lines = [
      comment,
      'here',
      `here ${comment}`,
      `here \`${comment}\``,
      '```',
      `here ${comment}`,
      '```',
      comment,
    ];
    const text = lines.join('\r\n');
    const { report } = load('requirements.md', () => text);
    for (const { index } of text.matchAll(/here/g))
      report.add('ears-vague', { start: index, end: index + 4 }, '');
    reportBadIgnores(report, { complete: true });
    assert.deepEqual(
      report.diagnostics().map(({ line, code }) => `${line} ${code}`),
      ['4 ears-vague', '6 ears-vague', '8 bad-ignore'],
    );
  });
});
