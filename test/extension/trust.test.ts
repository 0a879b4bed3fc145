import assert from 'node:assert/strict';
import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

describe('in a workspace that is not trusted', () => {
  const open = useVSCode({ askForTrust: true });

  it('a pipeline is checked, and runs only once trust is granted', async () => {
    const scratch = repository({ 'pipeline.yaml': 'stages:\n  - id: build\n    run: touch ran\nbogus: 1' });
    const remote = repository();
    scratch.write({ '.vscode/settings.json': JSON.stringify({ 'pawl.remote': remote.dir }) });
    const window = await open(scratch);
    await window.page.locator('.squiggly-error').waitFor();
    await window.replaceLastLine('name: mended');
    await window.page.locator('.squiggly-error').waitFor({ state: 'detached' });

    await window.showRuns();
    await window.sees('.sidebar .welcome-view', /neither shown nor started until you trust/);
    await window.palette('Pawl: Run Pipeline');
    await window.notification(/trust this workspace/, 'Manage Workspace Trust');
    assert.deepEqual([scratch.has('ran'), scratch.has('.git/pawl')], [false, false]);

    await window.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await window.sees('.workspace-trust-editor', /You trust this folder/);
    await window.page
      .locator('.monaco-modal-editor-block')
      .getByRole('button', { name: /^Close/ })
      .first()
      .click();
    await window.clickLens('Run');
    await window.lens(/^✓ Passed/);
    await window.row(/^Passed/);
    await window.row(/^Remote, as of/);
    assert.ok(scratch.has('ran'));
  });
});
