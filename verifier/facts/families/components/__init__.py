from verifier.facts.family import Family

FAMILIES: list[Family] = []
