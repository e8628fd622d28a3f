CITATIONS: dict[str, tuple[str, ...]] = {}
