import assert from 'node:assert/strict';
import { agentProject } from '../support/agent';
import { project } from '../support/project';
import { becomes, Graph, TestingView } from './support/surfaces';
import { useVSCode } from './support/vscode';

const LIMIT = { error: { code: -32603, message: 'Rate limit reached. Try again in 1h.' } };

describe('how a run stands, in the editor', () => {
  const open = useVSCode();

  it('is what is so in the Testing view, the Runs view and the graph', async () => {
    const p = project(`name: shop
stages:
  - id: build
    run: pawl usage --cost 0.5
    gate:
      - { require: The app shall be small., run: 'false', advisory: true }
      - require: The app shall start.
        run: test -e .git/seen || ! touch .git/seen
        retry: { attempts: 2, delay: 1ms }
      - { require: The app shall exist., run: 'true' }
  - id: ask
    run: touch notes
    gate:
      - { require: The notes shall exist., run: test -e notes }
      - { require: The notes shall read well., approve: Do the notes say all that a newcomer needs to know of this release? }
`);
    await p.json(3, 'run');
    const window = await open(p);
    await window.notification(/is waiting at ask/);
    await window.lens(/^! Passed · caution: flaky · .*It passed after/);
    const tests = new TestingView(window);
    await tests.show();
    await tests.shows(
      new RegExp(
        [
          '^build · Passed · caution: flaky · 1 advisory not met · \\$0\\.50 .*\\(Passed\\)',
          'Advisory, not met · The app shall be small\\. \\(Skipped\\)',
          'Caution: flaky · The app shall start\\. \\(Passed\\)',
          'On older files · The app shall exist\\. \\(Passed\\)',
          'ask · Waiting for approval.*\\(Not yet run\\)',
          'Passed · The notes shall exist\\. \\(Not yet run\\)',
        ].join('.*\n'),
      ),
    );

    await window.showRuns();
    await window.row(/^shop, Waiting at ask/);
    await window.row(/^Waiting at ask, .*\$0\.50/);
    await window.row(/^flaky: It passed after/);
    await window.row(/^The app shall be small\., advisory, not met/);

    p.write({ 'pipeline.yaml': p.read('pipeline.yaml').replace("run: 'true'", 'run: make') });
    await window.row(/^The app shall exist\., changed since/);
    await window.palette('Pawl: Show Graph');
    const graph = new Graph(window);
    await graph.says('build', /Changed since it passed.*1 changed since/);
    const cut = await graph.frame
      .locator('.box')
      .evaluateAll((boxes) => boxes.filter((box) => box.scrollHeight > box.clientHeight).length);
    assert.equal(cut, 0);
    await tests.show();
    await tests.shows(
      /^build · Changed since it passed.*\((Skipped|Not yet run)\).*Changed since · The app shall exist\. \(Not yet run\)/s,
    );
  });

  it('shows a limit, opens at a failure, and never gives a click on a lost row to another run', async () => {
    const stages = Array.from(
      { length: 40 },
      (_, index) => `  - { id: s${index}, gate: [{ expect: "true" }] }\n`,
    );
    const p = agentProject(
      { coder: { keys: { wait: '2h' }, turns: [[LIMIT]] } },
      `name: night
stages:
  - { id: code, if: inputs.code, prompt: Do it. }
${stages.join('')}  - { id: last, gate: [{ require: The end shall come., run: test -e "$OUT/end" }] }
inputs: { code: { type: boolean, default: false } }
`,
    );
    await p.json(1, 'run', '--id', 'first');
    const window = await open(p, null);
    await window.showRuns();
    await window.row(/^The end shall come\., failed/);

    await window.page.setViewportSize({ width: 1100, height: 2200 });
    const run = p.start('run', '--id', 'second', '--input', 'code=true');
    await window.status(/^night: Waiting until [\d: -]+ for a limit of coder$/);
    await window.row(/^night, Waiting until/);
    await window.row(/^code, Waiting until/);
    await p.pawl('cancel');
    await run.done;

    // A menu outlasts its row, as a button does for the moment of a refresh.
    await (await window.row(/^Cancelled at code, .*Worked for/)).click({ button: 'right' });
    const item = window.page.getByRole('menuitem', { name: 'Resume Run', exact: true });
    await item.hover();
    await p.pawl('gc', '--remove', 'second');
    await becomes(() => window.page.getByRole('treeitem', { name: /^Cancelled/ }).count(), 0);
    const said = window.sees('.statusbar-item', /That row has just changed/);
    await window.page.keyboard.press('Enter');
    await said;
    const { runs } = await p.json(0, 'list');
    assert.deepEqual(
      runs.map(({ id, stages }) => [id, stages.at(-1).attempts]),
      [['first', 1]],
    );
  });
});
