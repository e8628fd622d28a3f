repos:
  - repo: https://git.example/verifier.git # where your copy of verifier lives
    rev: main # `pre-commit autoupdate --freeze` pins it to a commit
    hooks:
      - id: verifier
        verbose: true # shows warnings and "could not verify" when the hook passes
