import assert from 'node:assert/strict';
import { chmodSync, closeSync, fstatSync, openSync } from 'node:fs';
import { isLocked, LockError, takeLock } from '../../../runtime/store/lock';
import { openLocked } from '../../../runtime/system/locking';
import { until } from '../../support/pawl';
import { folder } from '../../support/scratch';
import { script } from '../../support/scripts';

describe('the lock', () => {
  it('cannot be taken twice, and is free once released', async () => {
    const file = folder().path('lock');
    const lock = await takeLock(file, 0);
    assert.equal(isLocked(file), true);
    assert.equal(await takeLock(file, 30), undefined);
    lock.release();
    assert.equal(isLocked(file), false);
  });

  it('closes no other file when released twice', async () => {
    const file = folder().path('lock');
    const lock = await takeLock(file, 0);
    lock.release();
    const other = openSync(file, 'r');
    lock.release();
    assert.ok(fstatSync(other).isFile());
    closeSync(other);
  });

  it('is free when its file is missing, and a probe does not create it', () => {
    const scratch = folder();
    assert.equal(isLocked(scratch.path('lock')), false);
    assert.equal(scratch.has('lock'), false);
  });

  it('looks free during another probe, which a taker waits out', async () => {
    const file = folder({ lock: '' }).path('lock');
    const probe = openLocked(file, 'shared');
    assert.equal(isLocked(file), false);
    const taking = takeLock(file, 30_000);
    closeSync(probe);
    const lock = await taking;
    assert.equal(isLocked(file), true);
    lock.release();
  });

  it('goes to exactly one of several racing processes each time its holder is killed', async () => {
    const file = folder().path('lock');
    const start = script(`
      import { takeLock } from './runtime/store/lock';
      process.stdin.on('data', async () => console.log((await takeLock(process.argv[2], 0)) ? 'won' : 'busy'));`);
    let racers = Array.from({ length: 8 }, () => start(file));
    while (racers.length > 0) {
      for (const racer of racers) {
        racer.output = '';
        racer.child.stdin.write('go');
      }
      await until(() => racers.every((racer) => racer.output));
      const [winner, ...others] = racers.filter((racer) => racer.output !== 'busy\n');
      assert.deepEqual([winner.output, others], ['won\n', []]);
      assert.equal(isLocked(file), true);
      winner.child.kill('SIGKILL');
      await winner.closed;
      assert.equal(isLocked(file), false);
      racers = racers.filter((racer) => racer !== winner);
    }
  });

  describe('with no way to lock', () => {
    const path = process.env.PATH;
    before(function () {
      if (process.platform !== 'linux') this.skip();
    });
    afterEach(() => {
      process.env.PATH = path;
    });

    it('says what to install', async () => {
      const scratch = folder();
      process.env.PATH = scratch.dir;
      await assert.rejects(takeLock(scratch.path('lock'), 0), /no flock program.*Install util-linux/);
      assert.throws(() => isLocked(scratch.path('lock')), LockError);
    });

    it('does not take a file system without locks for a busy one', async () => {
      const scratch = folder({ flock: '#!/bin/sh\necho "flock: No locks available" >&2; exit 1' });
      chmodSync(scratch.path('flock'), 0o755);
      process.env.PATH = scratch.dir;
      await assert.rejects(takeLock(scratch.path('lock'), 0), /No locks available. Set PAWL_STORE/);
    });
  });
});
