import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { folder, repository } from '../support/scratch';
import { becomes, Graph, openFile, TestingView } from './support/surfaces';
import { useVSCode } from './support/vscode';

const pipeline = (name) => `name: ${name}
stages:
  - id: build
    gate:
      - require: The check shall run in its own folder.
        run: touch ${name}.checked
`;

describe('a workspace', () => {
  const open = useVSCode();

  it('of several folders has the pipelines that each one chooses', async () => {
    const api = repository({
      'pipeline.yaml': pipeline('api'),
      'jobs/nightly.pipeline.yml': pipeline('nightly'),
      'ci/pipeline.yml': 'steps:\n  - label: Test\n    command: make test\n',
      'flows/stray.yaml': pipeline('stray'),
      'node_modules/tool/vendored.pipeline.yaml': pipeline('vendored'),
    });
    const web = repository({ 'web.pipeline.yaml': pipeline('web'), 'flows/deploy.yaml': pipeline('deploy') });
    api.write({ '.git/copy/pipeline.yaml': pipeline('copy') });
    const folders = [
      { name: 'api', path: api.dir },
      { name: 'web', path: web.dir },
    ];
    const both = folder({ 'both.code-workspace': JSON.stringify({ folders }) });
    const window = await open(api, null);
    const { page } = window;
    await page.goto(
      new URL(`?workspace=${encodeURIComponent(both.path('both.code-workspace'))}`, page.url()).href,
    );

    const tests = new TestingView(window);
    const roots = tests.rows.and(page.locator('[aria-level="1"]'));
    const names = async () =>
      (await roots.locator('.label').allTextContents()).map((text) => /^\w+(?=: )/.exec(text)?.[0]).sort();
    await tests.show();
    await becomes(names, ['api', 'nightly', 'web']);
    await tests.run('web: ');
    await becomes(() => roots.filter({ hasText: 'web: ' }).getAttribute('aria-label'), /Passed/);
    assert.deepEqual([web.has('web.checked'), api.has('api.checked')], [true, false]);

    const button = page.locator('.editor-actions').getByRole('button', { name: /Show Graph/ });
    await openFile(window, 'ci/pipeline.yml');
    await openFile(window, 'flows/deploy.yaml');
    assert.equal(await button.count(), 0);
    web.write({ '.vscode/settings.json': JSON.stringify({ 'pawl.files': ['./flows/*.yaml'] }) });
    await becomes(names, ['api', 'deploy', 'nightly']);
    await window.lens(/^Run/);
    await button.waitFor();
    await window.sees('[id="status.editor.mode"]', /YAML/);

    // By now the server has long had the other tool's file.
    await openFile(window, 'ci/pipeline.yml');
    await button.waitFor({ state: 'detached' });
    await window.sees('[id="status.problems"]', /^\s*0\s+0\s*$/);
    assert.equal(await page.locator('.codelens-decoration a:visible').count(), 0);

    api.write({ 'extra.pipeline.yaml': pipeline('extra') });
    await becomes(names, ['api', 'deploy', 'extra', 'nightly']);
    renameSync(api.path('jobs'), api.path('moved'));
    await window.showRuns();
    await window.row(/^nightly, .*api\/moved\//);
    await tests.show();
    await becomes(names, ['api', 'deploy', 'extra', 'nightly']);

    await window.palette('Pawl: Show Graph');
    await window.pick('deploy');
    await new Graph(window).shows('#name', /^deploy$/);
  });
});

describe('a workspace that is not trusted', () => {
  const open = useVSCode({ askForTrust: true });

  it('has a graph and a walkthrough, and checks no gate', async () => {
    const scratch = repository({ 'pipeline.yaml': pipeline('api') });
    const window = await open(scratch);
    const { page } = window;
    await page.locator('.testing-run-glyph').first().click();
    await window.dialog(/trust/i, 'Cancel');
    await window.palette('Pawl: Check Gate');
    await window.notification(/trust this workspace/);

    await window.palette('Pawl: Show Graph');
    const graph = new Graph(window);
    await graph.says('build', /Gate: 1 criterion/);
    await graph.shows('#note', /trust this workspace/);
    assert.deepEqual([scratch.has('api.checked'), scratch.has('.git/pawl')], [false, false]);

    // A narrow walkthrough leaves out its pages.
    await page.setViewportSize({ width: 1500, height: 800 });
    await window.palette('View: Close All Editor Groups');
    await window.palette('Welcome: Open Walkthrough...');
    await window.pick('Get Started with Pawl');
    await page.locator('.getting-started-step', { hasText: 'Check a gate' }).click();
    await graph.frame.getByText('An expression is true').waitFor();
    await window.screenshot('walkthrough');
  });
});
