name: Validate Pawl pipelines
description: Checks pipelines, and shows each finding on its line of the pull request.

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

runs:
  using: composite
  steps:
    - name: Validate
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
