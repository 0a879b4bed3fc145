import { type Fixture, near, work } from './fixtures';

const sentence = (text: string) => work('gate:', `  - require: ${text}`, '    run: make');
const naming = (file: string) => `requirements: ${file}\n${work('gate:', '  - ref: all', '    run: make')}`;
const list = (...items: string[]) => `### Requirement 1\n\n${items.join('\n')}\n`;
const inFile = (marked: string, message: RegExp, nearMiss: string): Fixture => [
  naming('requirements.md'),
  message,
  naming('sound.md'),
  { 'requirements.md': marked, 'sound.md': nearMiss },
];
const PROSE = ['Rings twice', 'Prints a slip', 'Opens', 'Counts coins', 'Locks at night', 'Keeps a log'];

export const EARS_FIXTURES: Record<string, Fixture[]> = {
  'ears-syntax': [near(sentence('«The till shall.»'), /no response follows/, 'shall', 'shall ring')],
  'ears-modal': [near(sentence('The till «may» ring.'), /if it is required/, 'may', 'shall say it may')],
  'ears-scenario': [
    near(
      sentence('«Given the till is open, when a coin drops, then it rings»'),
      /one example/,
      'Given the till is open, when a coin drops, then it rings',
      'When change is given, then the till shall ring',
    ),
  ],
  'ears-vague': [
    near(sentence('The till shall ring «as soon as possible».'), /no limit/, 'possible', 'a sale ends'),
  ],
  'ears-placeholder': [
    near(sentence('The till shall ring within «TBD» seconds.'), /not decided/, 'TBD', 'two'),
    near(
      sentence('The till shall ring [«NEEDS CLARIFICATION»].'),
      /not decided/,
      '[NEEDS CLARIFICATION]',
      'for each sale that needs clarification',
    ),
  ],
  'ears-unparsed': [
    near(sentence('«WHEN 硬貨が入る THEN レジは数える»'), /kept as written/, 'レジは', 'レジ SHALL '),
  ],
};

/** Each has its mistake in the requirements file, and its near miss in a second one. */
export const REQUIREMENTS_FILE_FIXTURES: Record<string, Fixture[]> = {
  'ears-form': [
    inFile(
      list('1. THE Till SHALL ring', '2. «WHEN a coin drops THEN the till counts it»'),
      /no "shall"/,
      '## Success Criteria\n\n- **SC-001**: The till counts every coin\n',
    ),
  ],
  'ears-style': [
    inFile(
      list(...PROSE.map((text, index) => (index === 0 ? `- «${text}»` : `- ${text}`))),
      /6 of this file's 6 criteria/,
      list(...PROSE.map((text, index) => `- **FR-00${index}**: ${text}`)),
    ),
  ],
  'unread-criterion': [
    inFile(
      `${list('1. THE Till SHALL ring')}\n## Edge Cases\n\n- «A torn note is refused»\n`,
      /looks like a criterion/,
      `${list('1. THE Till SHALL ring')}\n## Edge Cases\n\n- What if a note is torn?\n`,
    ),
  ],
  'unclear-id': [
    inFile(
      list('1. THE Till SHALL ring', '3. «THE Till SHALL open»'),
      /numbered 3.*"1\.2"/,
      list('1. THE Till SHALL ring', '1. THE Till SHALL open'),
    ),
    inFile(
      '- **FR-001**: Tills MUST ring\n- **FR-001**: «Tills MUST open»\n',
      /"FR-001-2"/,
      '- **FR-001**: Tills MUST ring\n- **FR-001a**: Tills MUST open\n',
    ),
  ],
};
