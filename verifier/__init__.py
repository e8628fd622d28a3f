"""Checks what a repository says and ships about Claude Code against the live docs."""

__version__ = "0.1.0"
