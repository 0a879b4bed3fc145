import { campaign } from './campaign';
import { race } from './races';
import { SCENARIOS } from './scenarios';
import { canFindProcesses } from './victims';

(canFindProcesses ? describe : describe.skip)('a run that is killed at random instants', () => {
  for (const scenario of SCENARIOS) {
    it(`ends as an undisturbed one does: ${scenario.name}`, () => campaign(scenario, 24, 1)).timeout(240_000);
  }
});

describe('eight resumes that race', () => {
  it('have one owner, and the others exit 4', () => race(3));
});
