import { whyNoPowerCuts } from './disk';
import { race } from './races';
import { runShare, SHARES } from './shares';
import { canFindProcesses } from './victims';

(canFindProcesses ? describe : describe.skip)('a run that is killed at random instants', () => {
  for (const share of SHARES) {
    it(`keeps its promises: ${share.name}`, async function () {
      const obstacle = share.cutsPower && whyNoPowerCuts();
      if (obstacle) {
        console.log(`Power cuts are left out: ${obstacle}.`);
        this.skip();
      }
      await runShare(share, 5, 1);
    }).timeout(240_000);
  }
});

describe('eight resumes that race', () => {
  it('have one owner, and the others exit 4', () => race(3));
});
