name: understudy
description: Checks a replacement against a legacy's bundle, with a job summary and annotations.
inputs:
  command:
    description: The checking command and its options, as for a shell, such as "verify --require src/words.js".
    default: verify
  shard:
    description: I/N, to do one part of the run. A later job merges the parts with the command "report shard-*.json".
    default: ""
  report:
    description: Where to write the JSON report.
    default: understudy-report.json
  working-directory:
    description: The folder that holds .understudy/.
    default: .
runs:
  using: composite
  steps:
    - name: Build understudy, unless it is installed
      shell: bash
      run: |
        if ! command -v understudy; then
          "$GITHUB_ACTION_PATH/scripts/build"
          echo "$GITHUB_ACTION_PATH/build/bin" >>"$GITHUB_PATH"
        fi
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        SHARD: ${{ inputs.shard }}
        REPORT: ${{ inputs.report }}
      run: '"$GITHUB_ACTION_PATH/packaging/ci/github-step"'
