// Mistakes in `guard` and `tests.baseline`.
import { type Fixture, near, stage, work } from './fixtures';

const GATE = 'gate: [{ require: The project shall pass its tests., run: make test }]';
const AGENT = 'agents:\n  coder: { use: claude }\n';
const guarded = (guard) => work(`guard: ${guard}`, GATE);
const prompted = (guard) => AGENT + stage('prompt: Add a cart.', `guard: ${guard}`, GATE);
const NO_FILES = 'checkpoint: { files: none }\n';

const thenTested = (run) =>
  `version: 2\n${AGENT}${stage('prompt: Add a cart.', `«gate»: [{ require: The project shall build., run: ${run} }]`)}  - id: b\n    ${GATE}\n`;

export const GUARD_FIXTURES: Record<string, Fixture[]> = {
  'needs-checkpoints': [
    near(NO_FILES + work('«guard»: fail', GATE), /"guard" needs file checkpoints/, 'fail', 'off'),
    near(
      `version: 2\n${NO_FILES}defaults: { «guard»: ask }\n${work(GATE)}`,
      /"guard" needs file checkpoints/,
      'defaults: { guard: ask }\n',
      '',
    ),
  ],
  'conflicting-keys': [
    near(prompted('{ mode: fail, «judge»: coder }'), /beside "mode: fail"/, 'mode: fail', 'mode: judge'),
    near(
      stage(
        'gate:',
        '  - require: The project shall pass its tests.',
        '    tests: { run: make test, «baseline»: true }',
      ),
      /has no work/,
      'gate:',
      'run: make\n    gate:',
    ),
  ],
  'missing-key': [
    near(
      prompted('{ mode: «judge» }'),
      /needs "judge"/,
      'stages:',
      'defaults: { guard: { judge: coder } }\nstages:',
    ),
    [`defaults: { guard: { mode: «judge» } }\n${work(GATE)}`, /needs "judge"/],
  ],
  'bad-value': [[guarded('«judge»'), /judge: NAME/]],
  'unknown-agent': [near(prompted('{ judge: «codr» }'), /no agent "codr"/, 'codr', 'coder')],
  'bad-glob': [
    near(guarded('{ paths: [«/golden»] }'), /absolute/, '/golden', '"!docs/**"'),
    [guarded('{ paths: [«../golden»] }'), /can be guarded/],
    [
      `checkpoint: { exclude: [golden] }\n${guarded('{ paths: [«golden/**»] }')}`,
      /no change there would be seen/,
    ],
  ],
  'no-effect': [
    near(work('«guard»: fail'), /the stage has none/, 'fail', 'off'),
    near(`defaults: { «guard»: fail }\n${work()}`, /the pipeline has none/, 'make', `make\n    ${GATE}`),
    near(guarded('{ mode: off, «paths»: [golden] }'), /the guard is off/, 'off', 'warn'),
  ],
  'unguarded-tests': [
    near(thenTested('npm run build'), /guard of "b" will not see/, 'npm run build', './check.sh'),
    near(thenTested('npx tsc --noEmit'), /runs no test/, 'version: 2\n', ''),
  ],
};
