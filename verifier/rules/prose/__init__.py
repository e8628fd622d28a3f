from verifier.rules.rule import Gate

GATES: list[Gate] = []
