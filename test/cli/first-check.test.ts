// The walkthrough's second step checks a gate of the file that its first has written, before any run.
import assert from 'node:assert/strict';
import { TEMPLATES } from '../../compiler/import/templates';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';

const GATES = {
  plain: ['change'],
  feature: ['implement', '-i', 'idea=Search'],
  bugfix: ['bugfix/fix', '-i', 'bug=It is slow'],
  modules: ['together'],
};

const verdicts = async (scratch, ...args) =>
  (await pawl(scratch, 'check', '--json', ...args)).json.criteria.map(({ verdict }) => verdict);

describe('a check of a new pipeline', () => {
  for (const { name } of TEMPLATES) {
    it(`gives a verdict for the template ${name ?? 'plain'}`, async () => {
      const scratch = repository({ Makefile: 'lint:\n\ttrue\n' });
      await pawl(scratch, 'init', ...(name ? ['--template', name] : []));
      const decided = (await verdicts(scratch, ...GATES[name ?? 'plain'])).filter(
        (each) => each !== 'pending',
      );
      assert.deepEqual(decided, ['passed']);
    });
  }

  it('gives a verdict for the example of a project with no checks', async () => {
    const scratch = repository({ README: '' });
    await pawl(scratch, 'init');
    assert.deepEqual(await verdicts(scratch, 'greet'), ['passed', 'pending']);
  });
});
