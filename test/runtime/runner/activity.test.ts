import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { lastActive } from '../../../runtime/runner/processes/heartbeat';
import { openLauncher } from '../../../runtime/runner/processes/launcher';
import { until } from '../../support/pawl';
import { folder } from '../../support/scratch';

describe('when a run was last active', () => {
  const edit = (scratch) => statSync(scratch.write({ file: 'x' }).path('file')).ctimeMs;

  it('is before everything if it never was', () => {
    assert.equal(lastActive(folder().dir), 0);
  });

  it('keeps ahead of the work while the launcher is open, and is exact once it has closed', async () => {
    const scratch = folder();
    const launcher = openLauncher({ dir: scratch.dir, lockFds: [] });
    const first = lastActive(scratch.dir);
    await until(() => lastActive(scratch.dir) > first);
    const byWork = edit(scratch);
    assert.ok(byWork < lastActive(scratch.dir));
    launcher.close();
    assert.ok(byWork <= lastActive(scratch.dir));
    assert.ok(lastActive(scratch.dir) <= edit(scratch));
  });
});
