"""Annotations, stamps in prose, their verdicts and their receipts."""
