- id: verifier
  name: verifier
  description: Check the Claude Code config and claims in the files being committed.
  entry: verifier hook pre-commit
  language: python
  types: [text]
  require_serial: true
- id: verifier-all
  name: verifier (whole repository)
  description: Check all Claude Code config and claims before a push.
  entry: verifier hook pre-commit
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
