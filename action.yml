name: Grantwatch
description: Report what a change lets coding agents do without asking, and fail if that is risky.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder to audit.
    default: .
  base:
    description: >-
      The revision to compare with. By default the target of the pull request or merge queue, the
      commit before the push, or else the default branch.
    default: ''
  fail-on:
    description: Fail at a widening of this risk or above. One of high, medium, low and never.
    default: medium
  scan-fail-on:
    description: Also fail at any finding of this risk or above, whether or not the change brought it.
    default: never
  upload-sarif:
    description: >-
      With true, every finding goes to code scanning. That needs the permissions security-events
      (write) and actions (read).
    default: 'false'

# Inputs reach the scripts through the environment only, so none is ever read as code. The upload
# comes last, and each step after the build runs although an earlier one has failed.
runs:
  using: composite
  steps:
    - id: build
      name: Build Grantwatch
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node esbuild.mjs

    - id: diff
      name: Report what got wider
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        if [ -n "$BASE" ]; then
          base=$BASE
        elif [ -n "$GITHUB_BASE_REF" ]; then
          base=origin/$GITHUB_BASE_REF
        elif git -C "$FOLDER" cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
          base=$BEFORE
        else
          # A new branch has no commit before it, and after a force push that commit is gone.
          base=origin/${DEFAULT_BRANCH:-HEAD}
        fi
        compare() {
          node "$GITHUB_ACTION_PATH/dist/grantwatch.cjs" diff --base="$base...HEAD" "$@" -- "$FOLDER"
        }

        if ! compare --format=markdown --fail-on=never >> "$GITHUB_STEP_SUMMARY"; then
          if [ "$(git -C "$FOLDER" rev-parse --is-shallow-repository)" = true ]; then
            echo '::error::This checkout lacks the history to compare with. Give actions/checkout fetch-depth: 0.'
          fi
          exit 2
        fi
        compare --format=github --fail-on="$FAIL_ON"

    - id: scan
      name: Report every finding
      if: ${{ !cancelled() && steps.build.outcome == 'success' && inputs.scan-fail-on != 'never' }}
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.scan-fail-on }}
      run: |
        node "$GITHUB_ACTION_PATH/dist/grantwatch.cjs" scan --format=github --fail-on="$FAIL_ON" -- "$FOLDER"

    - id: sarif
      name: Write SARIF
      if: ${{ !cancelled() && steps.build.outcome == 'success' && inputs.upload-sarif == 'true' }}
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
      run: |
        node "$GITHUB_ACTION_PATH/dist/grantwatch.cjs" scan --format=sarif --fail-on=never -- "$FOLDER" > "$RUNNER_TEMP/grantwatch.sarif"
        echo "checkout=$(git -C "$FOLDER" rev-parse --show-toplevel)" >> "$GITHUB_OUTPUT"

    - id: upload
      name: Upload to code scanning
      if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/grantwatch.sarif
        checkout_path: ${{ steps.sarif.outputs.checkout }}
        category: grantwatch:${{ inputs.path }}
