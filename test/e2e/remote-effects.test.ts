// No two machines do one `once` effect, whatever happens to the owner or to the remote.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { raceClones } from '../kills/clone-races';
import { until } from '../support/pawl';
import { ORIGIN, sharedProject } from '../support/shared';

const EFFECTS = {
  stage: '{ id: pay, effect: once, run: trace pay }',
  step: '{ id: pay, run: pawl step charge --once -- trace pay }',
};
const after = (effect) => `
hooks: { stop: echo "$PAWL_STATUS" > "$OUT/stopped" }
stages:
  - { id: work, run: 'echo "worked in $PWD"; hold "$(basename "$PWD")"; echo made > made' }
  - ${effect}
`;
const nameOf = (clone) => clone.dir.split('/').at(-1);

describe("a shared run's effects", () => {
  for (const [kind, effect] of Object.entries(EFFECTS)) {
    it(`stop an owner that was taken over before a ${kind}, and keep its records aside`, async () => {
      const { home, clone, pushed } = await sharedProject(after(effect));
      const owner = home.start('run', '--id', 'r', ...ORIGIN);
      await home.held(nameOf(home));
      await until(() => pushed('r').includes('work-started'));
      const other = clone();
      other.release(nameOf(other));
      assert.equal((await other.json(4, 'run', '--continue', ...ORIGIN)).error.code, 'running-elsewhere');
      await other.json(0, 'resume', 'r', '--take-over', ...ORIGIN);
      home.release(nameOf(home));
      const { code, all } = await owner.done;
      assert.deepEqual([code, home.trace, home.out.read('stopped')], [4, ['pay'], 'interrupted\n'], all);

      const { dir, status } = await home.json(0, 'resume', 'r', '--restore');
      const aside = readdirSync(dir).find((name) => name.startsWith('unpushed-'));
      const [attempt] = readdirSync(`${dir}/${aside}/attempts`).filter((name) => name.endsWith('work'));
      assert.equal(
        home.read(`.git/pawl/runs/r/${aside}/attempts/${attempt}/work.log`),
        `worked in ${home.dir}\n`,
      );
      assert.deepEqual([status, home.trace], ['passed', ['pay']]);
    });

    it(`wait before a ${kind} while the remote is out of reach, and a cancel leaves no doubt`, async () => {
      const { home, remote } = await sharedProject(after(effect));
      home.release(nameOf(home));
      remote.mode = 'down';
      const owner = home.start('run', '--id', 'r', ...ORIGIN);
      await until(() => home.has('made'));
      await until(async () => (await home.json(0, 'status')).stages[1].status === 'running');
      assert.match((await home.pawl('status')).stdout, /effects wait.*out of reach/s);
      remote.mode = 'silent';
      await home.json(0, 'cancel', ...ORIGIN);
      assert.deepEqual([(await owner.done).code, home.trace], [130, []]);

      remote.mode = 'down';
      const again = home.start('resume');
      await until(async () => (await home.json(0, 'status')).status === 'running');
      assert.deepEqual(home.trace, []);
      remote.mode = 'up';
      assert.deepEqual([(await again.done).code, home.trace], [0, ['pay']]);
      assert.equal((await home.json(0, 'status')).remote.problem, null);
    });
  }

  it('go on after a push that the owner never heard of, or never noted', async () => {
    const { home, remote } = await sharedProject(after(EFFECTS.stage));
    const owner = home.start('run', '--id', 'r', ...ORIGIN);
    await home.held(nameOf(home));
    owner.child.kill('SIGKILL');
    await owner.done;
    writeFileSync(home.path('.git/pawl/runs/r/remote.json'), '{"push":null,"problem":null}');
    remote.mode = 'down';
    home.release(nameOf(home));
    const again = home.start('resume');
    await until(() => home.has('made'));
    remote.dropsAnswer = () => true;
    remote.mode = 'up';
    const { code, all } = await again.done;
    assert.deepEqual([code, home.trace], [0, ['pay']], all);
  });

  it('trust no probe that finds nothing while the machine that was taken over may be at the effect', async () => {
    const { home, clone } = await sharedProject(
      'stages: [{ id: pay, effect: once, probe: "false", run: hold pay; trace pay }]',
    );
    const owner = home.start('run', '--id', 'r', ...ORIGIN);
    await home.held('pay');
    const run = await clone().json(3, 'resume', 'r', '--take-over', ...ORIGIN);
    home.release('pay');
    assert.deepEqual([run.waiting[0].kind, (await owner.done).code, home.trace], ['in-doubt', 4, ['pay']]);
  });

  it('are not repeated by a fork or a rewind in another clone', async () => {
    const { home, clone } = await sharedProject(`stages: [{ id: a, run: echo a > a }, ${EFFECTS.stage}]`);
    await home.json(3, 'run', '--id', 'r', '--until', 'a', ...ORIGIN);
    const other = clone();
    await other.json(0, 'fork', 'r', '--before', 'pay', '--id', 'f', ...ORIGIN);
    assert.equal(other.git('status', '--short'), '');
    await home.json(0, 'resume', 'r');
    assert.match((await other.json(3, 'resume', 'f')).waiting[0].message, /run r has started it/);
    const third = clone();
    await third.json(0, 'rewind', 'r', '--before', 'pay', ...ORIGIN);
    assert.equal((await home.json(3, 'resume', 'r')).waiting[0].kind, 'in-doubt');
    assert.deepEqual(home.trace, ['pay']);
  });

  it('stop a run whose fork starts the effect in the same instant', async () => {
    const { home, clone, remote } = await sharedProject(
      `stages: [{ id: a, run: echo a > a }, ${EFFECTS.stage}]`,
    );
    await home.json(3, 'run', '--id', 'r', '--until', 'a', ...ORIGIN);
    const other = clone();
    await other.json(0, 'fork', 'r', '--before', 'pay', '--id', 'f', ...ORIGIN);
    remote.beforePush = async (ref) => {
      if (!ref.startsWith('refs/pawl/effects/')) return;
      remote.beforePush = null;
      await other.json(0, 'resume', 'f');
    };
    assert.match((await home.json(4, 'resume', 'r')).error.message, /run f has just started the same effect/);
    assert.deepEqual(home.trace, ['pay']);
  });

  describe('after a rejection in the remote, and an approval while it was out of reach,', () => {
    async function decidedTwice(last) {
      const shared = await sharedProject(`stages: [{ id: a, gate: [{ approve: Good? }] }, ${last}]`);
      await shared.home.json(3, 'run', '--id', 'r', ...ORIGIN);
      await shared.clone().json(0, 'reject', '--no-resume', '--by', 'ada', '-m', 'Not yet', ...ORIGIN);
      shared.remote.mode = 'down';
      return shared;
    }
    const CONFLICT = /decided in two ways.*approve, by .*reject, by ada: "Not yet"/s;

    for (const [kind, last] of Object.entries({ ...EFFECTS, end: '{ id: pay, run: hold end }' })) {
      it(`stop the owner at the ${kind}`, async () => {
        const { home, remote } = await decidedTwice(last);
        const owner = home.start('approve');
        await until(async () => (await home.json(0, 'status')).stages[1].status === 'running');
        remote.mode = 'up';
        if (kind === 'end') await until(async () => !(await home.json(0, 'status')).remote.problem);
        home.release('end');
        const { code, all } = await owner.done;
        assert.deepEqual([code, home.trace], [4, []], all);
        assert.match(all, CONFLICT);
      });
    }

    it('are not overruled by a job that takes the run over', async () => {
      const { home, remote, clone } = await decidedTwice(EFFECTS.stage);
      await home.json(0, 'approve', '--no-resume');
      remote.mode = 'up';
      await home.json(0, 'cancel');
      const { error } = await clone().json(4, 'resume', 'r', '--take-over', ...ORIGIN);
      assert.match(error.message, CONFLICT);
      assert.deepEqual(home.trace, []);
    });

    it('wait until a person overrules one', async () => {
      const { home, remote } = await decidedTwice(EFFECTS.stage);
      await home.json(0, 'approve', '--no-resume');
      remote.mode = 'up';
      assert.match((await home.json(4, 'resume')).error.message, CONFLICT);
      await home.json(0, 'cancel');
      await home.json(4, 'resume');
      await home.json(0, 'rewind', 'r', '--before', 'a', '--take-over');
      await home.json(3, 'resume');
      assert.deepEqual(home.trace, []);
      await home.json(0, 'approve');
      assert.deepEqual(home.trace, ['pay']);
    });
  });

  it('happen once when two clones race to resume', () => raceClones(3));
});
