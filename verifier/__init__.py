"""Checks what a repository says and ships about Claude Code against the live docs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.api import ClaimResult, Finding, Report, VerifierError, check, render

__version__ = "0.1.0"
__all__ = ["ClaimResult", "Finding", "Report", "VerifierError", "check", "render"]


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that no command pays for it."""
    if name not in __all__:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    return getattr(import_module("verifier.api"), name)
