name: verifier
description: Check what a repository says and ships about Claude Code against the live docs.

inputs:
  path:
    description: The folder or file to check.
    default: .
  changed-since:
    description: Report only on files changed since this git ref. Needs a checkout with fetch-depth 0.
    default: ""
  max-age:
    description: When a claim goes stale, such as 90d.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  fail-unverified:
    description: Fail when the docs cannot be reached, instead of falling back on the cached snapshot.
    default: "false"
  sarif:
    description: Also write the report as SARIF to this file.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install verifier
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/verifier-venv"
        "$RUNNER_TEMP/verifier-venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../.."
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/verifier
        key: verifier-docs-${{ github.run_id }}
        restore-keys: verifier-docs-
    - name: Check
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        MAX_AGE: ${{ inputs.max-age }}
        STRICT: ${{ inputs.strict }}
        FAIL_UNVERIFIED: ${{ inputs.fail-unverified }}
        SARIF: ${{ inputs.sarif }}
      run: |
        export VERIFIER_DB="$RUNNER_TEMP/verifier/verifier.db"
        verifier="$RUNNER_TEMP/verifier-venv/bin/verifier"
        options=()
        [ -z "$CHANGED_SINCE" ] || options+=("--changed-since=$CHANGED_SINCE")
        [ -z "$MAX_AGE" ] || options+=("--max-age=$MAX_AGE")
        [ "$STRICT" != true ] || options+=(--strict)
        [ "$FAIL_UNVERIFIED" = true ] || options+=(--allow-unverified)
        status=0
        "$verifier" run --format github "${options[@]}" -- "$CHECKED_PATH" || status=$?
        [ -z "$SARIF" ] || "$verifier" check --format sarif --exit-zero "${options[@]}" -- "$CHECKED_PATH" > "$SARIF"
        exit "$status"
