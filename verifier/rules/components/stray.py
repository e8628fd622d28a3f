"""A file that Claude Code will not find, and why."""

from msgspec import Struct


class Stray(Struct, frozen=True):
    message: str
    help: str
    fact: str
    is_sure: bool = False  # nothing else could read it, and its author cannot have meant it
