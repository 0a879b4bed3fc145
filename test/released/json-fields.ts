// The fields of each command's JSON, as the real command line gives them.
import { project } from '../support/project';
import { USERS_OWN } from './kept';

const PIPELINE = `
requirements: spec/requirements.md
inputs: { unused: { default: x } }
stages:
  - id: work
    run: |
      echo done | tee file
      pawl state set 1 --at after-model
      pawl state get --json > "$OUT/state"
    gate: [{ ref: 1.1, run: echo checked; test -e file }]
  - { id: review, retry: 2, gate: [{ require: The file shall be right., approve: true }] }
  - { id: name, ask: Which?, outputs: { name: string } }
  - { id: send, effect: once, run: echo sent >> file; exit 1 }
`;

const SPEC = {
  'spec/requirements.md':
    '### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN asked THEN the tool SHALL answer properly\n',
  'spec/tasks.md': '- [x] 1. Start\n- [ ] 2. Answer\n  - _Requirements: 1.1_\n',
};

/** Each command after its exit code, in an order that gives it something to show. */
const TOUR = [
  '0 validate',
  '0 plan',
  '0 requirements spec/requirements.md',
  '0 doctor',
  '3 run --id a',
  '0 check work',
  '3 reject -m No',
  '3 approve',
  '0 status',
  '1 answer -i name=x',
  '3 resume',
  '0 resolve --done',
  '0 list',
  '0 logs',
  '0 history',
  '0 diff',
  '0 report',
  '0 export a .git/a.pawl',
  '0 load .git/a.pawl',
  '0 repair a',
  '0 rewind --before review',
  '0 pause',
  '0 cancel',
  '0 fork --before work',
  '0 gc',
  '0 import spec -o spec.pipeline.yaml',
  '0 init new.pipeline.yaml',
  '2 status unknown',
];

function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsOf(each, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => [
    `${path}.${key}`,
    ...(USERS_OWN.test(key) ? [] : fieldsOf(each, `${path}.${key}`)),
  ]);
}

/** A command that gives a whole run is listed as `COMMAND RUN`, and the run's fields once, as `RUN .field`. */
export async function jsonFields() {
  const p = project(PIPELINE, SPEC);
  const given = [];
  for (const [code, ...args] of TOUR.map((line) => line.split(' ')))
    given.push([code === '2' ? 'REFUSAL' : args[0], await p.json(Number(code), ...args)]);
  given.push(['state', JSON.parse(p.out.read('state'))]);
  const ofRun = Object.keys(given.find(([command]) => command === 'status')[1]);
  return given.flatMap(([command, value]) => {
    const isRun = ofRun.every((key) => key in value);
    const fields = Object.entries(value).flatMap(([key, each]) =>
      fieldsOf({ [key]: each }).map((field) => `${isRun && ofRun.includes(key) ? 'RUN' : command} ${field}`),
    );
    return isRun ? [`${command} RUN`, ...fields] : fields;
  });
}
