import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

describe('cautions in the editor', () => {
  const open = useVSCode();

  it('come with a review of all unapproved work, and keep the pass from looking plain', async () => {
    const scratch = repository({
      'pipeline.yaml': `name: demo
stages:
  - id: build
    run: echo KEY=1 > .env; echo .env > .gitignore; echo saved > app.txt
    gate:
      - require: The app shall start.
        run: test -e .git/seen || { touch .git/seen; false; }
        retry: { attempts: 2, delay: 1ms }
  - id: ask
    gate:
      - { require: The app shall be tidy., approve: Is it tidy? }
`,
    });
    await pawl(scratch, 'run');
    scratch.write({ 'app.txt': 'Edited meanwhile\n' });
    const window = await open(scratch);
    await window.notification(/waiting at ask: Is it tidy\? Caution at build.*flaky/, 'Review');
    await window.tab(/^Review ask /);
    await window.sees('.multiDiffEditor', /Cautions:.*flaky/s);
    await window.sees('.multiDiffEditor', /Edited.meanwhile/);
    await window.sees('.multiDiffEditor', /This.file.is.ignored/);
    await window.titleButton('Approve').click();
    await window.reply(/Approve ask in demo/, '');
    await window.notification(/^demo passed with 1 caution\. At build: It passed after/);
    await window.status(/^demo: Passed with 1 caution$/);
    await window.showRuns();
    await window.row(/^build, Passed · caution: flaky/);
    await window.lens(/^! Passed · caution: flaky/);
  });
});
