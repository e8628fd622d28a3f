"""One extractor per family of facts."""
