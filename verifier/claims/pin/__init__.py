"""Propose an annotation for a line, and place it in the file."""
