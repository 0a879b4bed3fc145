import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { clonesOnDisk, ORIGIN } from '../support/shared';

const PIPELINE = `stages:
  - id: build
    run: echo first > made.log
    gate: [{ approve: Is it right? }]
  - { id: more, run: echo second >> made.log }
`;

describe('files that only the clone which takes a run up ignores', () => {
  function withPrivateFiles() {
    const clones = clonesOnDisk(PIPELINE);
    clones.here.write({ '.git/info/exclude': '.private/\n*.log\n', '.private/key': 'mine\n' });
    return clones;
  }

  it('stay as they are, and never reach the remote', async () => {
    const { there, here, bare } = withPrivateFiles();
    await there.json(3, 'run', '--id', 'n', ...ORIGIN);
    await here.json(3, 'resume', 'n', ...ORIGIN);
    here.write({ '.private/later': 'mine\n' });
    await here.json(0, 'approve', 'n');
    assert.equal(here.read('.private/key'), 'mine\n');
    assert.doesNotMatch(bare.git('rev-list', '--objects', '--all'), /\.private/);

    await there.json(0, 'resume', 'n', ...ORIGIN);
    assert.equal(there.read('made.log'), 'first\nsecond\n');
  });

  it("are left alone by a load, while the run's own stay covered", async () => {
    const { there, here, bare } = withPrivateFiles();
    await there.json(3, 'run', '--id', 'n');
    await there.json(0, 'export', 'n', bare.path('n.pawl'));
    await here.json(0, 'load', bare.path('n.pawl'));
    await here.json(0, 'approve', 'n');
    rmSync(here.path('made.log'));
    await here.json(0, 'rewind', 'n', '--before', 'more', '--restore');
    assert.deepEqual(['made.log', '.private/key'].map(here.read, here), ['first\n', 'mine\n']);
  });
});
