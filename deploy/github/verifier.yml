# Fails a pull request for what is wrong or stale in the files that it touches.
name: verifier

on:
  pull_request:

permissions:
  contents: read

env:
  VERIFIER_SOURCE: ${{ vars.VERIFIER_SOURCE }}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install verifier
        run: pip install --quiet "${VERIFIER_SOURCE:?set it to the git address of verifier}"
      # During an outage of the docs, the check falls back on this snapshot.
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/verifier
          key: verifier-docs-${{ github.run_id }}
          restore-keys: verifier-docs-
      - name: Check
        env:
          VERIFIER_DB: ${{ runner.temp }}/verifier/verifier.db
          BASE: ${{ github.event.pull_request.base.sha }}
        run: verifier run --format github --allow-unverified --changed-since "$BASE"
