name: Validate Pawl pipelines
description: Checks pipelines, and shows each finding on the pull request. It can also hold the pull request to their gates.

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

runs:
  using: composite
  steps:
    - name: Validate
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CLEAN: ${{ inputs.clean }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
