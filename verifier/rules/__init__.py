"""Rules: pure functions from a part of a document and the facts to problems."""
