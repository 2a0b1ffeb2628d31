name: grader
description: Grade submissions, check a problem set, or merge saved results. For Linux runners.

inputs:
  command:
    description: run, verify, regen or report.
    default: run
  paths:
    description: What to grade, or for report the saved results. One a line; a pattern such as *.json is expanded.
  workspace:
    description: The folder with grader.toml.
  problems:
    description: A folder of problems, or one problem.
  shard:
    description: Grade only this part, written I/N.
  fail-under:
    description: Fail the step if any result scores less than this percentage.
  results:
    description: Save the results as JSON in this file.
  junit:
    description: Save a JUnit report in this file.
  args:
    description: Further arguments, one a line, such as --check.

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: |
        files=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
        if [[ $ACTION_REF == v* ]] && bash "$GITHUB_ACTION_PATH/action/download.sh" "$files" "$RUNNER_TEMP/grader/bin"; then
          echo "found=true" >> "$GITHUB_OUTPUT"
        fi
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock build.rs src -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "key=grader-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-${hash%% *}" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/grader
        key: ${{ steps.sources.outputs.key }}
    - if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/grader"
    # Saved here, since a job whose tests fail would not save it at its end.
    - if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/grader
        key: ${{ steps.sources.outputs.key }}
    - shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_PROBLEMS: ${{ inputs.problems }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        echo "$RUNNER_TEMP/grader/bin" >> "$GITHUB_PATH"
        PATH="$RUNNER_TEMP/grader/bin:$PATH" bash "$GITHUB_ACTION_PATH/action/grade.sh"
