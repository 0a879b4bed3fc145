import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunFollower } from '../../../runtime/reading/runs';
import { startPawl } from '../../support/pawl';
import { type Project, project } from '../../support/project';
import { folder } from '../../support/scratch';
import { damage, journalOf, killedAtChange, rewritten } from './support';

const PIPELINE = `version: 1
name: pay
stages:
  - id: first
    run: trace first
  - id: second
    run: trace second
  - id: charge
    effect: once
    run: trace charge; echo from-the-lost-attempt
`;
const SECOND_ENDS = '"work-finished","stage":"second"';

describe('pawl repair', () => {
  let p: Project;
  let dir: string;
  let sound: string;
  const putBack = (from) => {
    rmSync(dir, { recursive: true });
    cpSync(from, dir, { recursive: true });
  };
  before(async () => {
    p = project(PIPELINE);
    dir = (await p.json(0, 'run')).dir;
    sound = folder().dir;
    cpSync(dir, sound, { recursive: true });
  });
  beforeEach(() => putBack(sound));
  const id = () => dir.split('/').at(-1);

  it('names the damage, cuts there, and puts a lost effect in doubt', async () => {
    const follower = new RunFollower(dir);
    assert.equal(follower.read().status, 'passed');
    const line = damage(dir, SECOND_ENDS);
    const damaged = readFileSync(journalOf(dir));
    const refused = await p.pawl('resume');
    assert.equal(refused.code, 5);
    assert.match(refused.stderr, new RegExp(`damaged at line ${line} [^]* repair ${id()}`));
    assert.equal((await p.json(0, 'list')).runs[0].status, 'damaged');

    const { cut, status } = await p.json(0, 'repair', id());
    assert.deepEqual([cut.line, status], [line, 'interrupted']);
    assert.deepEqual(readFileSync(journalOf(cut.copy)), damaged);
    assert.match(readdirSync(join(cut.copy, 'attempts')).join(), /^\d+-charge$/);
    assert.equal(follower.read().status, 'interrupted');

    assert.equal((await p.json(3, 'resume')).waiting[0].kind, 'in-doubt');
    assert.deepEqual(p.trace, ['first', 'second', 'charge', 'second']);
    assert.doesNotMatch((await p.pawl('logs')).stdout, /from-the-lost-attempt/);
  });

  it('leaves the run damaged or wholly repaired, wherever it is killed', async () => {
    damage(dir, SECOND_ENDS);
    const damaged = readFileSync(journalOf(dir));
    const start = folder().dir;
    cpSync(dir, start, { recursive: true });
    let kills = 0;
    while ((await startPawl(p, ['repair', id()], killedAtChange(kills + 1)).done).signal) {
      kills++;
      assert.deepEqual(readFileSync(journalOf(dir)), damaged);
      const { cut } = await p.json(0, 'repair', id());
      assert.equal(readdirSync(join(cut.copy, 'attempts')).length, 1);
      assert.match(readFileSync(journalOf(dir), 'utf8'), /journal-repaired/);
      putBack(start);
    }
    assert.ok(kills >= 4);
  });

  it('leaves a sound run alone, and refuses one whose first record is lost', async () => {
    const before = readFileSync(journalOf(dir));
    assert.equal((await p.json(0, 'repair', id())).cut, null);
    assert.deepEqual(readFileSync(journalOf(dir)), before);
    damage(dir, 'run-started');
    assert.equal((await p.json(2, 'repair', id())).error.code, 'beyond-repair');
  });

  it('refuses a newer plan and a newer journal, and takes neither for damage', async () => {
    const plan = JSON.stringify({ ...JSON.parse(readFileSync(join(dir, 'plan.json'), 'utf8')), format: 2 });
    writeFileSync(join(dir, 'plan.json'), plan);
    const attached = { plan: { file: 'plan.json', sha256: hash('sha256', plan) } };
    const change = (events) => events.map((event) => (event.attached ? { ...event, attached } : event));
    writeFileSync(journalOf(dir), rewritten(readFileSync(journalOf(dir)), change));
    assert.equal((await p.json(2, 'repair', id())).error.code, 'newer-plan');

    const body = `"prev":"${'0'.repeat(16)}","format":99,"events":[]}`;
    writeFileSync(journalOf(dir), `{"sum":"${hash('sha256', body).slice(0, 16)}",${body}\n`);
    assert.equal((await p.json(2, 'repair', id())).error.code, 'newer-format');
  });
});
