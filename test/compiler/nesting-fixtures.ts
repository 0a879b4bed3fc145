// Fixtures for groups, instances and workspaces, in the form of those in fixtures.ts.
import { type Fixture, near, stage, work } from './fixtures';

const list = (...stages: string[]) => `stages:\n${stages.map((each) => `  - { ${each} }\n`).join('')}`;
const group = (...lines: string[]) =>
  stage('stages: [{ id: x, run: make, outputs: { n: number } }]', ...lines);
const each = (keys: string, condition: string) =>
  list(
    `id: a, run: make, for-each: [p, q], outputs: { n: number }${keys}`,
    `id: b, run: make, if: '${condition}'`,
  );
const isolation = (text: string) => `isolation: { ${text} }\n${work()}`;

const GATE = 'gate: [{ require: The build shall pass., run: make }]';
const ASKS = `id: ok, if: run.id == "", gate: [{ require: A person shall agree., approve: true }]`;
const PUBLISH = 'id: p, run: make, effect: «once»';
const NONE = 'checkpoint: { files: none }\n';
const SUM = 'map(r, r.outputs.«n»).sum() > 1';

export const NESTING_FIXTURES: Record<string, Fixture[]> = {
  'conflicting-keys': [
    [group('«run»: make'), /beside "stages"/],
    [work('for-each: [a]', '«repeat»: { until: true, max: 2 }'), /one kind of instances/],
    near(
      list('id: g, workspace: read, stages: [{ id: x, run: make, workspace: «write» }]'),
      /inside a group/,
      'write',
      'read',
    ),
    near(
      list('id: g, env: { «KEY»: x }, stages: [{ id: x, run: make, secrets: KEY }]'),
      /is a secret/,
      'KEY',
      'K',
    ),
  ],
  'not-on-a-worker': [
    near(work('runs-on: pool', 'effect: «once»'), /starts again on another/, 'once', 'idempotent'),
    near(work('runs-on: pool', 'workspace: «read»'), /is isolated/, 'read', 'isolated'),
    [list('id: g, workspace: read, stages: [{ id: x, run: make, «runs-on»: pool }]'), /inside a group/],
    [list('id: g, «runs-on»: pool, stages: [{ id: x, run: make, effect: once }]'), /"x", which has/],
    [list('id: g, «runs-on»: pool, stages: [{ id: x, run: make, runs-on: gpu }]'), /one worktree/],
    [`isolation: { «link»: node_modules }\n${work('runs-on: pool')}`, /do not travel/],
    [`isolation: { «copy»: .env }\n${work('runs-on: pool')}`, /do not travel/],
  ],
  'no-effect': [
    near(work('«parallel»: 1'), /"for-each"/, 'run:', 'for-each: [a]\n    run:'),
    [work('«with»: { a: b }'), /"uses"/],
    near(stage('ask: Why?', '«container»: node'), /no command/, 'ask', 'run'),
    near(stage('ask: Why?', '«runs-on»: pool'), /no command/, 'ask', 'run'),
    near(list('id: g, «container»: node, stages: [{ id: x, ask: Why }]'), /no command/, 'ask', 'run'),
    near(
      `checkpoint: { files: snapshot, «message»: Done }\n${work()}`,
      /nothing is committed/,
      'snapshot',
      'commit',
    ),
    near(
      work('checkpoint: { «message»: Done }'),
      /nothing is committed/,
      'stages',
      'checkpoint: { files: commit }\nstages',
    ),
    [group('«effect»: once'), /group runs nothing/, group('protect: [test]', 'shell: sh')],
    [work('outputs: { n: { «value»: run.id } }'), /work gives this output/],
  ],
  'missing-key': [
    [
      group('outputs: { «n»: number }'),
      /"value"/,
      group('outputs: { n: { type: number, value: stages.x.outputs.n } }'),
    ],
    [work('«repeat»: { until: true }'), /no "max"/],
  ],
  'duplicate-id': [
    near(work('for-each: [1, «"1"»]'), /already has "1"/, '"1"', '1.0'),
    [
      stage('stages: [{ id: x, run: a }, { id: «x», run: a }]'),
      /already has/,
      stage('stages: [{ id: a, run: a }]'),
    ],
  ],
  'unknown-stage': [
    [list('id: a, run: make', 'id: g, stages: [{ id: x, run: make, needs: «a» }]'), /group's "needs"/],
    [
      group('if: stages.«x».status == "passed"'),
      /no stage "x"/,
      group('repeat: { until: stages.x.outputs.n > index, max: 2 }'),
    ],
  ],
  'unfinished-stage': [
    near(
      list(
        'id: a, run: make',
        'id: g, needs: [], stages: [{ id: x, run: make, if: stages.«a».status == "passed" }]',
      ),
      /"needs" of "g"/,
      '[]',
      'a',
    ),
    [stage('stages: [{ id: x, run: make, if: stages.«a».status == "passed" }]'), /group around this stage/],
  ],
  'expression-name': [
    near(work('repeat: { until: «item» == 1, max: 2 }'), /"for-each"/, 'item', 'index'),
    [
      work('for-each: «item»'),
      /"for-each"/,
      stage('for-each: [[1]]', 'stages: [{ id: x, run: make, for-each: item }]'),
    ],
    near(
      work('for-each: [{ os-name: a }]', 'if: item.«os» == "a"'),
      /no field "os"/,
      'item.os',
      'item.os-name',
    ),
    [each('', 'stages.a.«outputs».n > 1'), /results\.map/],
    [list('id: a, run: make', 'id: b, run: make, if: size(stages.a.«results») > 1'), /no "for-each"/],
  ],
  'expression-type': [
    near(work('for-each: «run.id»'), /needs a list/, 'run.id', 'run.id.split("-")'),
    near(work('for-each: [1.10, 007]', 'if: «item > 1»'), /a string and a number/, '1.10, 007', '1.1, 7'),
    [each('', '«stages.a.results.sum()» > 1'), /adds numbers/],
  ],
  'missing-default': [
    near(
      each(', on-fail: continue', `stages.a.results.${SUM}`),
      /An instance of "a" may fail/,
      'map',
      'filter(r, r.status == "passed").map',
    ),
    near(each(', if: item == "p"', `stages.a.results.${SUM}`), /may be skipped/, 'item', 'run.id'),
  ],
  'needs-checkpoints': [
    near(NONE + work('workspace: «isolated»'), /isolated/, 'isolated', 'read'),
    [`${NONE}«isolation»: { link: a }\n${work()}`, /"isolation"/],
  ],
  'bad-path': [
    near(isolation('link: «../a»'), /"\.\."/, '../a', './..a/'),
    near(isolation('copy: [«/etc»]'), /absolute/, '/etc', 'etc'),
    [isolation('copy: «.env*»'), /glob/],
    [isolation('link: «./»'), /whole workspace/],
    near(isolation('link: «.git»'), /git's own/, '.git', '.github'),
    [isolation('link: a, copy: «a/»'), /also under "link"/],
  ],
  'bad-glob': [[stage('stages: [{ id: x, run: make, protect: «/a» }]'), /absolute/]],
  'skippable-approval': [
    near(
      list(ASKS, `id: g, stages: [{ ${PUBLISH} }]`),
      /"ok" is skipped/,
      'id: g',
      'id: g, if: stages.ok.status == "passed"',
    ),
    near(list(`id: g, stages: [{ ${ASKS} }]`, PUBLISH), /"g\/ok" is skipped/, 'if: run.id == "", ', ''),
  ],
  'takes-turns': [
    near(work('for-each: [a, b]', '«parallel»: 2'), /take turns/, 'run:', 'workspace: read\n    run:'),
    near(list('id: a, run: make', 'id: «b», run: make, needs: []'), /"a" and "b"/, 'stages', `${NONE}stages`),
  ],
  'ungated-merge': [
    near(
      list('id: a, run: make, for-each: [a, b], «parallel»: 2, workspace: isolated', 'id: b, run: make'),
      /once merged/,
      'b, run: make',
      `b, ${GATE}`,
    ),
    near(
      stage(
        'stages: [{ id: x, run: a, workspace: isolated }, { id: «y», run: a, workspace: isolated, needs: [] }]',
      ),
      /"x" and "y"/,
      '    stages',
      `    ${GATE}\n    stages`,
    ),
  ],
};
