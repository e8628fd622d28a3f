# Renews the claims that still hold in one pull request, and fails when any does not.
# Kept apart from the gate: GitHub disables a scheduled workflow after 60 idle days.
name: verifier nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency: verifier-nightly

env:
  VERIFIER_SOURCE: ${{ vars.VERIFIER_SOURCE }}

jobs:
  stamp:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open its pull request
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install verifier
        run: pip install --quiet "${VERIFIER_SOURCE:?set it to the git address of verifier}"
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/verifier
          key: verifier-docs-${{ github.run_id }}
          restore-keys: verifier-docs-
      - name: Stamp
        env:
          VERIFIER_DB: ${{ runner.temp }}/verifier/verifier.db
        # Exit code 1 is a claim that does not hold. The others are still renewed, and the last step fails.
        run: verifier stamp || [ $? -eq 1 ]
      # Saved here, since a failed job saves no cache. Pull requests can read this branch's.
      - uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/verifier
          key: verifier-docs-${{ github.run_id }}
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: verifier/stamp
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message 'Renew the claims that still hold'
          gh auth setup-git
          git push --quiet --force origin "HEAD:refs/heads/$BRANCH"
          if [ -z "$(gh pr list --head "$BRANCH" --json number --jq '.[].number')" ]; then
            gh pr create --head "$BRANCH" --title 'Renew the claims that still hold' \
              --body 'Each of these claims was checked against the live docs, and has a new receipt.'
          fi
      - name: Check
        env:
          VERIFIER_DB: ${{ runner.temp }}/verifier/verifier.db
        run: verifier check --format github
