name: Pawl
description: Checks pipelines, and shows each finding on the pull request. It can also hold the pull request to their gates, or run a pipeline.

inputs:
  paths:
    description: Files, or folders to search, one on each line.
    default: .
  strict:
    description: '"true" to fail on warnings too.'
    default: "false"
  sarif-file:
    description: A file to write the findings to as SARIF, besides the annotations.
    default: ""
  check:
    description: '"true" to run the machine checks of every gate too. Each path is then a pipeline, or its folder.'
    default: "false"
  base:
    description: With check, the commit or branch since which changes are held to protect and the guard.
    default: ""
  clean:
    description: With check, "true" to check in a fresh worktree.
    default: "false"
  run:
    description: '"true" to run the pipeline that paths names.'
    default: "false"
  inputs:
    description: With run, the pipeline's inputs, one NAME=VALUE on each line.
    default: ""
  id:
    description: With run, the run's id. A run that has it already is resumed.
    default: ""
  remote:
    description: With run, the git remote that shares the run, such as origin.
    default: ""
  take-over:
    description: With id and remote, "true" to go on with a run that an earlier job left running.
    default: "false"

outputs:
  id:
    description: With run, the run's id.
    value: ${{ steps.pawl.outputs.id }}
  status:
    description: With run, how it came to rest, such as passed or waiting.
    value: ${{ steps.pawl.outputs.status }}

runs:
  using: composite
  steps:
    - name: Pawl
      id: pawl
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CLEAN: ${{ inputs.clean }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_INPUTS: ${{ inputs.inputs }}
        INPUT_ID: ${{ inputs.id }}
        INPUT_REMOTE: ${{ inputs.remote }}
        INPUT_TAKE_OVER: ${{ inputs.take-over }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action.sh"
