// Mistakes in refs, test evidence and a criterion's options.
import { type Fixture, near, stage, work } from './fixtures';

const FILES = {
  'spec.md': `### Requirement 1

#### Acceptance Criteria

1. WHEN a book is scanned THEN the Desk SHALL print a slip
2. IF the card is lost THEN the Desk SHALL beep
`,
  'notes.md': '# Notes\n',
  'long.md': '- a\n'.repeat(50_000),
};

const refs = (ref, file = 'spec.md') =>
  `requirements: ${file}\n${work('gate:', `  - ref: ${ref}`, '    run: make test')}`;
const later = (ref, file = 'spec.md') =>
  `${work()}  - id: b\n    requirements: ${file}\n    gate: [{ ref: ${ref}, run: make test }]\n`;
const first = (ref, file = 'spec.md') =>
  work(`requirements: ${file}`, `gate: [{ ref: ${ref}, run: make test }]`);
const criterion = (...lines) =>
  work('gate:', '  - require: The build shall pass.', ...lines.map((line) => `    ${line}`));
const withFiles = ([marked, message, nearMiss]: Fixture): Fixture => [marked, message, nearMiss, FILES];

export const GATE_FIXTURES: Record<string, Fixture[]> = {
  'bad-requirements': [
    near(refs('all', '«notes.md»'), /no acceptance criteria/, 'notes.md', 'spec.md'),
    [refs('all', '«long.md»'), /limit of 50,000 lines/],
    [refs('all', '«gone.md»'), /no such file/],
    [first('all', '«gone.md»'), /no stage before this one/, later('all', 'gone.md')],
  ].map(withFiles),
  'unknown-ref': [
    near(refs('[1.1, «1.20»]'), /no criterion "1\.20"\. Did you mean "1\.2"/, '1.20', '1.2'),
    [first('«1.3»'), /no criterion "1\.3"/, first(1)],
    [work('gate: [{ ref: «1.1», run: make test }]'), /no requirements file/],
  ].map(withFiles),
  'unwritten-ref': [withFiles([later('«1.3»'), /unless it is there when the stage starts/, later('1.2')])],
  'uncovered-requirement': [
    withFiles([refs('1.1', '«spec.md»'), /No gate names criterion 1\.2 /, refs('1')]),
  ],
  'conflicting-keys': [
    near(
      criterion('run: make test', '«advisory»: yes', 'on-fail: stop'),
      /never holds a stage back/,
      'yes',
      'no',
    ),
    [criterion('approve: true', '«advisory»: true'), /"approve" does/],
    [criterion('run: make test', 'advisory: true', '«recheck»: true'), /advisory criterion never does/],
    near(
      `agents: { critic: { use: claude } }\n${criterion('judge: critic', '«recheck»: clean')}`,
      /is for a command/,
      'clean',
      'true',
    ),
    withFiles([`requirements: spec.md\n${criterion('«ref»: all', 'run: make test')}`, /takes its sentence/]),
  ],
  'no-effect': [
    [
      criterion('approve: true', '«retry»: 3'),
      /put it on the stage/,
      criterion('run: make test', 'retry: 3'),
    ],
    [criterion('run: make test', 'retry: { «delay»: 5s }'), /tried once/],
    [criterion('run: make test', 'retry: { attempts: 2, delay: 0s, «backoff»: 2 }'), /no delay to multiply/],
    [
      criterion('expect: attempt < 3', '«recheck»: true'),
      /reads no file/,
      criterion('run: make test', 'recheck: clean'),
    ],
    [
      criterion('approve: true', '«recheck»: true'),
      /not asked again/,
      criterion('approve: true', 'recheck: false'),
    ],
    [stage('gate: [{ require: It shall pass., run: make test, «fails-first»: true }]'), /no work/],
    withFiles([work('«requirements»: spec.md'), /no criterion of the stage has a "ref"/]),
  ],
  'needs-checkpoints': [
    near(
      `checkpoint: { files: none }\n${criterion('run: make test', 'recheck: «clean»')}`,
      /"recheck: clean" needs file/,
      'clean',
      'true',
    ),
  ],
  'wrong-type': [
    near(criterion('run: make test', 'advisory: «maybe»'), /true or false/, 'maybe', 'on'),
    [criterion('tests: «npm test»'), /"run"/, criterion('tests: { run: npm test }')],
  ],
};
