"""Failures that a user can act on. Any other exception is a bug."""

from enum import IntEnum


class Exit(IntEnum):
    PASSED = 0
    ERRORS = 1
    USAGE = 2
    UNVERIFIED = 3
    BUG = 4


class VerifierError(Exception):
    """The message names the cause and, where there is one, the next step."""

    exit_code = Exit.USAGE


class UsageError(VerifierError):
    """Wrong arguments or settings, or a stored file that this version cannot open."""


class CannotVerify(VerifierError):
    """The docs or the store could not be reached or read."""

    exit_code = Exit.UNVERIFIED
