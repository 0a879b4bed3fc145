import assert from 'node:assert/strict';
import { otherToolOf } from '../../compiler/files/other-tools';

describe("another tool's pipeline", () => {
  for (const [tool, text] of [
    ['Buildkite', 'steps:\n  - label: Test\n    command: make\n  - wait\n'],
    [
      'Concourse',
      'jobs:\n- name: test\n  plan:\n  - get: repo\n  - task: unit\n    config:\n      run: { path: make }\n',
    ],
    ['Tekton', '---\napiVersion: tekton.dev/v1\nkind: Pipeline\nspec:\n  tasks: []\n'],
    ['Kubernetes', 'apiVersion: argoproj.io/v1alpha1\nkind: Workflow\n'],
    ['Azure Pipelines', 'stages:\n- stage: Build\n  jobs:\n  - job: A\n'],
    ['Azure Pipelines', 'pool: default\nsteps:\n- task: Npm@1\n  inputs:\n    command: ci\n'],
    ['Drone', 'kind: pipeline\nsteps:\n- name: test\n  commands: [make]\n'],
  ]) {
    it(`is known to be for ${tool}`, () => {
      assert.equal(otherToolOf(text), tool);
      assert.equal(otherToolOf(text.replaceAll('\n', '\r\n')), tool);
    });
  }

  it('is never one of ours with a mistake in it', () => {
    for (const text of [
      '',
      'steps:\n  - id: a\n    run: make\n',
      'stages:\n  - stage: a\n    run: make\n',
      'jobs:\n  test:\n    run: make\n',
      'stages:\n  - id: a\n    run: |\n      cat <<END\n      stage: x\n      jobs: y\n      END\n',
    ])
      assert.equal(otherToolOf(text), undefined, text);
  });
});
